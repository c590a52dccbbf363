package dev.jceed.fem;

import dev.jceed.internal.fem.ranks.Collectives;
import dev.jceed.internal.fem.ranks.Communicator;
import dev.jceed.internal.fem.ranks.World;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * The MPI processes that {@code mpirun} or {@code srun} started together. Without a launcher there is one, and no MPI is
 * loaded.
 *
 * <p>Every rank must make the same reductions in the same order, from one thread at a time, and all get bitwise equal
 * results. The rest of this package is collective too: every rank must take part in a call that makes a mesh or a space,
 * builds, applies, solves, measures or writes. The arguments must be the same, except for arrays and vectors of local nodes
 * and cells. So compute a result on every rank, and only then print it on one. A rank that ends while the others need it, or
 * whose main thread throws, ends the whole run.
 *
 * {@snippet :
 * Ranks ranks = Ranks.world();
 * double slowest = ranks.max(seconds);
 * if (ranks.rank() == 0) {
 *     System.out.println(slowest + " s on " + ranks.count() + " ranks");
 * }
 * }
 */
public final class Ranks {
    private static final int GREATEST_STATUS = 255;

    private final Collectives all;

    Ranks(Communicator communicator) {
        all = new Collectives(communicator);
    }

    /**
     * Returns the ranks of this run. Under a launcher, the first use starts MPI and waits for all of them. If no MPI
     * works with the launcher, it prints the cause and ends the process with status 1.
     *
     * @return the ranks, this process among them
     */
    public static Ranks world() {
        return new Ranks(World.get());
    }

    /**
     * Makes jceed run on a communicator of the program's own, from MPICH or an MPI with its binary interface, such as
     * Cray's. Its ranks call this together, before any mesh is made, and {@link #world} gives them from then on.
     *
     * <p>The program initialises MPI, with {@code MPI_THREAD_SERIALIZED} unless one thread makes all calls, and it
     * finalises MPI. jceed keeps duplicates of the communicator, so the program may go on using it, or free it.
     *
     * @param communicator the value of an {@code MPI_Comm} in C, and not {@code MPI_COMM_NULL}
     * @return the ranks of the communicator
     * @throws IllegalStateException if jceed has its ranks already, or the library that it finds is not initialised
     */
    public static Ranks adoptMpich(int communicator) {
        World.adoptMpich(communicator);
        return world();
    }

    /**
     * As {@link #adoptMpich}, for Open MPI, where an {@code MPI_Comm} is a pointer.
     *
     * @param communicator a segment at that address, of any size
     * @return the ranks of the communicator
     * @throws IllegalArgumentException if the segment is null or on the heap
     */
    public static Ranks adoptOpenMpi(MemorySegment communicator) {
        if (!communicator.isNative() || communicator.address() == 0) {
            throw new IllegalArgumentException("an MPI_Comm of Open MPI is a native address, not " + communicator);
        }
        World.adoptOpenMpi(communicator.address());
        return world();
    }

    /** {@return the number of this process, from 0} */
    public int rank() {
        return all.rank();
    }

    /** {@return the number of ranks} */
    public int count() {
        return all.size();
    }

    /**
     * {@return the sum over the ranks}
     *
     * @param value this rank's term
     */
    public double sum(double value) {
        return all.sum(value);
    }

    /**
     * {@return the least of the ranks' values, or NaN if one is}
     *
     * @param value this rank's value
     */
    public double min(double value) {
        return all.min(value);
    }

    /**
     * {@return the greatest of the ranks' values, or NaN if one is}
     *
     * @param value this rank's value
     */
    public double max(double value) {
        return all.max(value);
    }

    /**
     * Ends the run, and does not return. If all ranks fail within three seconds, as they do on bad input, rank 0's
     * message goes to standard error once, and all exit with its status. If only some do, the message is printed with
     * its rank, and the others are stopped.
     *
     * @param message the cause, for the user
     * @param status the exit status
     * @throws IllegalArgumentException unless the status is from 1 to 255
     */
    public void fail(String message, int status) {
        Objects.requireNonNull(message, "message");
        if (status < 1 || status > GREATEST_STATUS) {
            throw new IllegalArgumentException("the status of a failure must be from 1 to 255, not " + status);
        }
        World.fail(message, status);
    }

    Collectives all() {
        return all;
    }
}
