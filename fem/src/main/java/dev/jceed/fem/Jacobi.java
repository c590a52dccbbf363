package dev.jceed.fem;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Norm;
import dev.jceed.fem.Convergence.Outcome;
import dev.jceed.internal.fem.solver.Workspace;
import java.lang.foreign.Arena;

/**
 * The Jacobi preconditioner: division by a diagonal, such as that from {@link dev.jceed.Assembly#diagonal}. Where the
 * diagonal is zero the result is zero, which keeps fixed entries, and those that no element reaches, out of a solve.
 */
public final class Jacobi implements RecordableMap, AutoCloseable {
    private final Workspace workspace;
    private final CeedVector inverse;

    private Jacobi(Workspace workspace, CeedVector diagonal) {
        this.workspace = workspace;
        inverse = workspace.vector(diagonal.length());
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
        return Workspace.build("the Jacobi preconditioner", ceed, arena, workspace -> new Jacobi(workspace, diagonal));
    }

    /**
     * Replaces the diagonal.
     *
     * @throws ConvergenceException if an entry is NaN or infinite; the last diagonal then stays
     */
    public void update(CeedVector diagonal) {
        workspace.checkOpen();
        workspace.checkLength(inverse.length(), diagonal);
        if (!Double.isFinite(diagonal.norm(Norm.MAX))) {
            throw new ConvergenceException(Outcome.NOT_FINITE, "the matrix has a NaN or an infinity on its diagonal");
        }
        inverse.copyFrom(diagonal);
        inverse.reciprocal(0);
    }

    @Override
    public void apply(CeedVector input, CeedVector output) {
        output.pointwiseProduct(inverse(), input);
    }

    CeedVector inverse() {
        workspace.checkOpen();
        return inverse;
    }

    /** Frees its vector. */
    @Override
    public void close() {
        workspace.close();
    }

    @Override
    public String toString() {
        return workspace.toString();
    }
}
