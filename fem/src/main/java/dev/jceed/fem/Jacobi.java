package dev.jceed.fem;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Norm;
import dev.jceed.fem.Convergence.Outcome;
import dev.jceed.internal.fem.solver.Workspace;
import java.lang.foreign.Arena;

/**
 * Division by a diagonal, such as that from {@link dev.jceed.Assembly#diagonal}. Where the diagonal is zero the result is
 * zero, which keeps fixed entries, and those that no element reaches, out of a solve.
 */
public final class Jacobi implements LinearMap, AutoCloseable {
    private final Workspace space;
    private final CeedVector inverse;

    private Jacobi(Workspace space, CeedVector diagonal) {
        this.space = space;
        inverse = space.vector(diagonal.length());
        update(diagonal);
    }

    /**
     * Inverts a copy of the diagonal.
     *
     * @throws ConvergenceException if an entry is NaN or infinite
     */
    public static Jacobi of(Ceed ceed, CeedVector diagonal) {
        return of(ceed, diagonal, Arena.global());
    }

    /** As {@link #of(Ceed, CeedVector)}, to be closed with the arena. */
    public static Jacobi of(Ceed ceed, CeedVector diagonal, Arena arena) {
        return Workspace.build("the Jacobi preconditioner", ceed, arena, space -> new Jacobi(space, diagonal));
    }

    /**
     * Takes another diagonal.
     *
     * @throws ConvergenceException if an entry is NaN or infinite; the last diagonal then stays
     */
    public void update(CeedVector diagonal) {
        space.checkOpen();
        space.checkLength(inverse.length(), diagonal);
        checkFinite(diagonal.norm(Norm.MAX));
        inverse.copyFrom(diagonal);
        inverse.reciprocal(0);
    }

    /** Turns this rank's terms of a diagonal into the sum of all, which every rank refuses if one would. */
    static CeedVector summed(Halo halo, CeedVector diagonal) {
        if (!halo.distribution().ranks().isAlone()) {
            halo.sum(diagonal);
            checkFinite(halo.norm(diagonal, Norm.MAX));
        }
        return diagonal;
    }

    private static void checkFinite(double largest) {
        if (!Double.isFinite(largest)) {
            throw new ConvergenceException(Outcome.NOT_FINITE, "the matrix has a NaN or an infinity on its diagonal");
        }
    }

    @Override
    public void apply(CeedVector input, CeedVector output) {
        output.pointwiseProduct(inverse(), input);
    }

    CeedVector inverse() {
        space.checkOpen();
        return inverse;
    }

    /** Frees its vector. */
    @Override
    public void close() {
        space.close();
    }

    @Override
    public String toString() {
        return space.toString();
    }
}
