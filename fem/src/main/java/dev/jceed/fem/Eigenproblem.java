package dev.jceed.fem;

import static java.util.Objects.requireNonNull;

import dev.jceed.Ceed;
import dev.jceed.EntryList;
import dev.jceed.fem.Convergence.Outcome;
import dev.jceed.internal.fem.solver.ConstrainedMap;
import dev.jceed.internal.fem.solver.HaloExchange;
import dev.jceed.internal.fem.solver.Lobpcg;
import dev.jceed.internal.fem.solver.Subspace;
import dev.jceed.internal.fem.solver.Workspace;
import dev.jceed.internal.timing.Timeline;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.OptionalDouble;

/**
 * The generalised eigenproblem K x = λ M x, for a symmetric K and a symmetric, positive definite M. It finds the lowest
 * eigenvalues, each as often as it is repeated, with vectors that stay on the device. It holds only its options, and owns
 * none of the maps. Each call throws {@link IllegalArgumentException} at once for a value out of range.
 */
public final class Eigenproblem {
    private static final int MOST_PAIRS = 1000;

    private final Ceed ceed;
    private final Distribution distribution;
    private final long length;
    private final LinearMap stiffness;
    private final LinearMap mass;
    private LinearMap preconditioner = (input, output) -> output.copyFrom(input);
    private int[] fixed = {};
    private double tolerance = 1e-6;
    private int maxIterations = 1000;
    private Lobpcg.Origin origin = new Lobpcg.Origin(0, OptionalDouble.empty());
    private Solver.Monitor monitor = (_, _) -> {};

    private Eigenproblem(Ceed ceed, Distribution distribution, LinearMap stiffness, LinearMap mass) {
        this.ceed = requireNonNull(ceed, "ceed");
        this.distribution = requireNonNull(distribution, "distribution");
        length = distribution.length();
        this.stiffness = requireNonNull(stiffness, "stiffness");
        this.mass = requireNonNull(mass, "mass");
    }

    /** The problem of K and M, on vectors of this length. */
    public static Eigenproblem of(Ceed ceed, long length, LinearMap stiffness, LinearMap mass) {
        return of(ceed, Distribution.local(length), stiffness, mass);
    }

    /** As {@link #of(Ceed, long, LinearMap, LinearMap)}, on any number of ranks. A shared entry is fixed on all or none. */
    public static Eigenproblem of(Ceed ceed, Distribution distribution, LinearMap stiffness, LinearMap mass) {
        return new Eigenproblem(ceed, distribution, stiffness, mass);
    }

    /**
     * A positive definite, approximate inverse of K. If K is singular or indefinite, give that of K + s M, for an s that
     * makes it definite. By default there is none.
     */
    public Eigenproblem preconditioner(LinearMap inverse) {
        preconditioner = requireNonNull(inverse, "inverse");
        return this;
    }

    /** Entries whose rows and columns are left out, whatever the maps give there. They are zero in each eigenvector. */
    public Eigenproblem fixed(int[] entries) {
        for (int entry : entries) {
            if (entry < 0 || entry >= length) {
                throw new IllegalArgumentException(
                        "the fixed entry " + entry + " lies outside a vector of " + length + " entries");
            }
        }
        fixed = Arrays.stream(entries).sorted().distinct().toArray();
        return this;
    }

    /** The tolerance for |K x - λ M x| / |λ M x|, 1e-6 by default. An eigenvalue's error is about its square. */
    public Eigenproblem tolerance(double relative) {
        tolerance = Solver.checkTolerance(relative);
        return this;
    }

    /**
     * Says that the stiffness map is K + shift M. The eigenvalues and their tolerance are still those of K.
     *
     * @param zero the magnitude up to which an eigenvalue counts as zero
     */
    Eigenproblem shifted(double shift, double zero) {
        origin = new Lobpcg.Origin(shift, OptionalDouble.of(zero));
        return this;
    }

    /** The limit of iterations, after which a solve fails. The default is 1,000. */
    public Eigenproblem maxIterations(int iterations) {
        maxIterations = Solver.checkIterations(iterations);
        return this;
    }

    /** Sets the callback for each iteration. It gets the largest relative residual of the pairs that were asked for. */
    public Eigenproblem monitor(Solver.Monitor callback) {
        monitor = requireNonNull(callback, "callback");
        return this;
    }

    /**
     * Finds the lowest pairs: from 1 to 1,000, and no more than there are free entries. A failure frees all that was
     * allocated.
     *
     * @throws ConvergenceException unless every one of them converges, or if K or M is not symmetric
     * @throws java.util.concurrent.CancellationException if the thread is interrupted
     */
    public Eigenpairs lowest(int count) {
        return lowest(count, Arena.global());
    }

    /** As {@link #lowest(int)}, to be closed with the arena. */
    public Eigenpairs lowest(int count, Arena arena) {
        long free = distribution.totalLength()
                - distribution
                        .ranks()
                        .count(Arrays.stream(fixed)
                                .filter(distribution.entries()::owns)
                                .count());
        if (count < 1 || count > MOST_PAIRS) {
            throw new IllegalArgumentException("the eigensolver finds 1 to " + MOST_PAIRS + " pairs, not " + count);
        }
        if (count > free) {
            throw new IllegalArgumentException(
                    "cannot find " + count + " eigenpairs of a problem with " + free + " free unknowns");
        }
        return Workspace.build(
                "the set of eigenpairs",
                ceed,
                arena,
                kept -> Workspace.temporary("the eigensolver", ceed, work -> solve(kept, work, count, free)));
    }

    private Eigenpairs solve(Workspace kept, Workspace work, int count, long free) {
        EntryList entries = work.entries(length, fixed);
        HaloExchange halo = distribution.exchange(work);
        Subspace subspace = new Subspace(
                work, halo, new ConstrainedMap(stiffness, entries), new ConstrainedMap(mass, entries), entries);
        return halo.solving(() -> {
            checkSymmetric(subspace.asymmetries(), Solver.MATRIX_ASYMMETRY);
            Lobpcg method = new Lobpcg(subspace, preconditioner, count, free, tolerance, origin);
            Convergence convergence;
            try (var _ = Timeline.phase("solve")) {
                convergence = method.run(maxIterations, (iteration, residual) -> {
                    halo.checkInterrupt("the eigensolver");
                    monitor.iteration(iteration, residual);
                });
            } catch (ConvergenceException failure) {
                // An asymmetry that was too slight to refuse beforehand may be the cause.
                checkSymmetric(subspace.asymmetries(), HaloExchange.ROUNDING_ASYMMETRY);
                throw failure;
            }
            return new Eigenpairs(kept, subspace, method.values(), convergence);
        });
    }

    private static void checkSymmetric(double[] asymmetries, double allowed) {
        if (asymmetries[0] > allowed || asymmetries[1] > allowed) {
            throw new ConvergenceException(
                    Outcome.UNSYMMETRIC_MATRIX,
                    "the eigensolver found that the " + (asymmetries[0] > allowed ? "stiffness" : "mass")
                            + " is not symmetric. It solves symmetric problems only, so leave out the unsymmetric"
                            + " terms, such as advection. If entries are fixed, list them with fixed(...)");
        }
    }
}
