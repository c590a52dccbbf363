package dev.jceed.fem;

/** A solve failed, or a preconditioner cannot be made for a matrix. Whatever threw it can be used again. */
public sealed class ConvergenceException extends RuntimeException permits InstabilityException {
    private static final long serialVersionUID = 1;

    private final Convergence.Outcome outcome;
    private final int iterations;
    private final double residual;

    /** The message is the method's name, and then how it ended. */
    ConvergenceException(String method, Convergence result) {
        this(result, method + " " + result);
    }

    /** For a failure that is no iteration's, and so has no residual. */
    ConvergenceException(Convergence.Outcome outcome, String message) {
        this(new Convergence(outcome, 0, Double.NaN), message);
    }

    ConvergenceException(Convergence result, String message) {
        super(message);
        outcome = result.outcome();
        iterations = result.iterations();
        residual = result.residual();
    }

    /** Why and when it ended. */
    public Convergence convergence() {
        return new Convergence(outcome, iterations, residual);
    }
}
