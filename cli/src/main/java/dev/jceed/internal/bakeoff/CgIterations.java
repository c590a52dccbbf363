package dev.jceed.internal.bakeoff;

import static java.util.Objects.requireNonNull;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.fem.Distribution;
import dev.jceed.fem.Solver;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** Plain conjugate gradients on A v = A u, which has a solution although the Laplacian has no boundary condition. */
final class CgIterations {
    /** Enough to hide the start of a solve, and too few for rounding to lead two backends far apart. */
    static final int COUNT = 20;

    /** Applies an operator on all ranks. */
    interface Product {
        void apply(Operator operator, CeedVector x, CeedVector y);
    }

    private final Product product;
    private final CeedVector input;
    private final CeedVector rightSide;
    private final Solver solver;
    private @Nullable Operator operator;

    CgIterations(Ceed ceed, Distribution distribution, CeedVector input, Product product, Arena arena) {
        this.product = product;
        this.input = input;
        rightSide = ceed.vector(input.length(), arena);
        solver = Solver.conjugateGradients(ceed, distribution, (x, y) -> product.apply(requireNonNull(operator), x, y))
                .build(arena);
    }

    /** Gives the number of iterations, which is under {@link #COUNT} only if a tiny problem is solved sooner. */
    int run(Operator matrix, CeedVector output) {
        if (!matrix.equals(operator)) {
            product.apply(matrix, input, rightSide);
            operator = matrix;
        }
        return solver.iterate(rightSide, output, COUNT).iterations();
    }
}
