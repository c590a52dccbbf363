package dev.jceed.fem;

import java.util.Locale;

/**
 * How a solve ended.
 *
 * @param iterations the number of iterations taken
 * @param residual the relative residual |b - A x| / |b|, in the 2-norm. After a solve that succeeds, it is computed afresh
 *     from x.
 */
public record Convergence(Outcome outcome, int iterations, double residual) {
    /** Why a solve ended. All but the first two come in a {@link ConvergenceException}. */
    public enum Outcome {
        /** The residual is within the tolerance. */
        CONVERGED("converged"),
        /** Rounding keeps the residual above the tolerance, but it is within the relative tolerance's square root. */
        ROUNDING_LIMIT("converged as far as rounding allows"),
        /** The iterations ran out. Only {@link Solver#iterate} returns this. */
        ITERATION_LIMIT("ran out of iterations"),
        /** The residual no longer falls. */
        STAGNATED("stagnated, as happens if the matrix is nearly singular or the tolerance is far beyond rounding"),
        /** No further direction could be found. */
        BREAKDOWN("broke down, as happens if the matrix or the preconditioner is singular"),
        /** The matrix is not positive definite. */
        INDEFINITE_MATRIX("found that the matrix is not positive definite"),
        /** The preconditioner is not positive definite. */
        INDEFINITE_PRECONDITIONER("found that the preconditioner is not positive definite"),
        /** A NaN or an infinity came up. */
        NOT_FINITE("met a NaN or an infinity"),
        /** The method needs a symmetric matrix, and this one is not. */
        UNSYMMETRIC_MATRIX("found that the matrix is not symmetric"),
        /** The method needs a symmetric preconditioner, and this one is not. */
        UNSYMMETRIC_PRECONDITIONER("found that the preconditioner is not symmetric, or not linear");

        private final String phrase;

        Outcome(String phrase) {
            this.phrase = phrase;
        }

        /** The words that follow a method's name in a message, such as "ran out of iterations". */
        public String phrase() {
            return phrase;
        }
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%s: the relative residual is %.3g after %d iteration%s",
                outcome.phrase,
                residual,
                iterations,
                iterations == 1 ? "" : "s");
    }
}
