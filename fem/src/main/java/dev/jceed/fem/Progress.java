package dev.jceed.fem;

import dev.jceed.fem.Convergence.Outcome;
import org.jspecify.annotations.Nullable;

/** One solve's count of iterations and its test for the end. Each test gives null if the solve goes on. */
final class Progress {
    /** A recurrence falls for ever, unlike the true residual. Under this share it is checked, before its square underflows. */
    private static final double VANISHING = 1e-100;

    /** The norm of the right-hand side. */
    final double reference;

    private final double target;
    private final int limit;
    private final Solver.Monitor monitor;
    private int iterations;
    private double relative;

    Progress(double reference, double target, int limit, Solver.Monitor monitor) {
        this.reference = reference;
        this.target = target;
        this.limit = limit;
        this.monitor = monitor;
    }

    @Nullable
    Outcome begin(double norm) {
        Outcome outcome = judge(norm);
        monitor.iteration(iterations, relative);
        return outcome;
    }

    @Nullable
    Outcome step(double norm) {
        iterations++;
        Outcome outcome = begin(norm);
        return outcome == null && relative < VANISHING ? Outcome.CONVERGED : outcome;
    }

    @Nullable
    Outcome judge(double norm) {
        relative = norm == 0 ? 0 : norm / reference;
        if (!Double.isFinite(norm) || !Double.isFinite(reference)) {
            return Outcome.NOT_FINITE;
        }
        if (norm <= target) {
            return Outcome.CONVERGED;
        }
        return iterations >= limit ? Outcome.ITERATION_LIMIT : null;
    }

    Convergence end(Outcome outcome) {
        return new Convergence(outcome, iterations, relative);
    }
}
