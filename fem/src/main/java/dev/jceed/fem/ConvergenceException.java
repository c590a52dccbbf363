package dev.jceed.fem;

/** A solve failed, or a preconditioner cannot be made for a matrix. The object that threw it stays usable. */
public sealed class ConvergenceException extends RuntimeException permits InstabilityException {
    private static final long serialVersionUID = 1;

    private final Convergence.Outcome outcome;
    private final int iterations;
    private final double residual;

    /** For a failure outside any iteration, which therefore has no residual. */
    public ConvergenceException(Convergence.Outcome outcome, String message) {
        this(new Convergence(outcome, 0, Double.NaN), message);
    }

    /** For a method that ended with this result. */
    public ConvergenceException(Convergence result, String message) {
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
