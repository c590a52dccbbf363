package dev.jceed.internal.bakeoff;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.fem.Distribution;
import dev.jceed.fem.LinearMap;
import dev.jceed.fem.Solver;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** Plain conjugate gradients on A v = A u, which has a solution although the Laplacian has no boundary condition. */
final class CgIterations {
    /** Enough to hide the start of a solve, and too few for rounding to lead two backends far apart. */
    static final int COUNT = 20;

    private final Ceed ceed;
    private final Distribution distribution;
    private final CeedVector input;
    private final CeedVector rightSide;
    private final Arena arena;
    private @Nullable Operator operator;
    private @Nullable Solver solver;

    CgIterations(Ceed ceed, Distribution distribution, CeedVector input, Arena arena) {
        this.ceed = ceed;
        this.distribution = distribution;
        this.input = input;
        this.arena = arena;
        rightSide = ceed.vector(input.length(), arena);
    }

    /**
     * Gives the number of iterations, which is under {@link #COUNT} only if a tiny problem is solved sooner.
     *
     * @param product the operator's apply on all ranks
     */
    int run(Operator matrix, LinearMap product, CeedVector output) {
        if (solver == null || !matrix.equals(operator)) {
            if (solver != null) {
                solver.close();
            }
            solver = Solver.conjugateGradients(ceed, distribution, product).build(arena);
            product.apply(input, rightSide);
            operator = matrix;
        }
        return solver.iterate(rightSide, output, COUNT).iterations();
    }
}
