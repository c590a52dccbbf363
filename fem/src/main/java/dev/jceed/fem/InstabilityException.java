package dev.jceed.fem;

/** A static run of a {@link Solid} has reached a load beyond which it finds no stable equilibrium. */
public final class InstabilityException extends ConvergenceException {
    private static final long serialVersionUID = 1;

    private final double time;
    private final double loadFactor;

    /** For a body that was last found stable at this time and load factor. */
    public InstabilityException(String message, double time, double loadFactor) {
        super(Convergence.Outcome.INDEFINITE_MATRIX, message);
        this.time = time;
        this.loadFactor = loadFactor;
    }

    /** The last time, from 0 to 1, at which the body was found stable. It may lie between two steps. */
    public double time() {
        return time;
    }

    /**
     * The critical load factor: that of the loads at {@link #time}. If the step could not be cut finely enough, it is only a
     * lower bound, and the message gives both bounds.
     */
    public double loadFactor() {
        return loadFactor;
    }
}
