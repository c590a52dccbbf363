package dev.jceed.fem;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Norm;
import dev.jceed.fem.Convergence.Outcome;
import java.lang.foreign.Arena;
import java.util.Locale;

/**
 * One solve that also answers for the small rows of its matrix. Where a coefficient jumps by many orders, the stiff part's
 * residual can meet the tolerance before the soft part is touched. That shows once each row is divided by its diagonal,
 * and the remaining residual is then solved for in its turn.
 */
final class BalancedSolve {
    /** By how much the relative residual may grow when each row is divided by its diagonal. */
    private static final double IMBALANCE = 1e3;

    private final Ceed ceed;
    private final Halo halo;
    private final LinearMap matrix;
    private final LinearMap jacobi;
    private final double tolerance;
    private final int maxIterations;

    // Where the rounds so far have ended.
    private int iterations;
    private double relative = 1;

    BalancedSolve(Ceed ceed, Halo halo, LinearMap matrix, LinearMap jacobi, double tolerance, int maxIterations) {
        this.ceed = ceed;
        this.halo = halo;
        this.matrix = matrix;
        this.jacobi = jacobi;
        this.tolerance = tolerance;
        this.maxIterations = maxIterations;
    }

    /** As {@link Solver#solve}. The monitor and the result count all rounds as one solve. */
    Convergence solve(Solver.Builder method, Solver.Monitor monitor, CeedVector b, CeedVector x) {
        try (Arena arena = Arena.ofConfined()) {
            Solver solver = method.maxIterations(maxIterations)
                    .monitor((iteration, residual) -> {
                        if (iteration > 0 || iterations == 0) {
                            monitor.iteration(iterations + iteration, relative * residual);
                        }
                    })
                    .build(arena);
            Convergence first = solver.solve(b, x);
            iterations = first.iterations();
            relative = first.residual();
            return iterations == 0 ? first : balance(solver, b, x, arena);
        }
    }

    private Convergence balance(Solver solver, CeedVector b, CeedVector x, Arena arena) {
        CeedVector residual = ceed.vector(b.length(), arena);
        CeedVector work = ceed.vector(b.length(), arena);
        jacobi.apply(b, work);
        double reference = halo.norm(work, Norm.TWO);
        double before = Double.POSITIVE_INFINITY;
        while (true) {
            matrix.apply(x, residual);
            residual.axpby(1, b, -1);
            relative = halo.norm(residual, Norm.TWO) / halo.norm(b, Norm.TWO);
            jacobi.apply(residual, work);
            double scaled = reference == 0 ? 0 : halo.norm(work, Norm.TWO) / reference;
            if (scaled <= IMBALANCE * Math.max(tolerance, relative)) {
                return end(relative <= tolerance ? Outcome.CONVERGED : Outcome.ROUNDING_LIMIT);
            }
            if (iterations >= maxIterations) {
                throw unsolved(Outcome.ITERATION_LIMIT, scaled);
            }
            if (!(scaled < before / 2)) {
                if (scaled <= Math.sqrt(tolerance)) {
                    return end(Outcome.ROUNDING_LIMIT);
                }
                throw unsolved(Outcome.STAGNATED, scaled);
            }
            iterations +=
                    solver.iterate(residual, work, maxIterations - iterations).iterations();
            x.axpy(1, work);
            before = scaled;
        }
    }

    private Convergence end(Outcome outcome) {
        return new Convergence(outcome, iterations, relative);
    }

    private ConvergenceException unsolved(Outcome outcome, double scaled) {
        return new ConvergenceException(
                end(outcome),
                String.format(
                        Locale.ROOT,
                        "the solver %s, but %.3g with each row over its diagonal. So the solution is wrong where the"
                                + " matrix is small; use multigrid",
                        end(outcome),
                        scaled));
    }
}
