package dev.jceed;

import dev.jceed.internal.backend.Replay;
import dev.jceed.internal.lifetime.Lifetime;

/**
 * A sequence of applies, matrix products and vector updates, from {@link Ceed#record}, that can be run many times. It
 * does not own the operators and vectors that it uses.
 *
 * <p>A replay uses the values, loans, parameters and passive vectors of that moment. The numbers that were passed to a
 * vector update, such as the factor of an {@code axpy}, stay as they were recorded.
 *
 * <p>On a GPU the first replay launches each kernel, and later ones launch one CUDA or HIP graph. A change of a parameter
 * or of a vector's address starts that afresh.
 */
public final class Recording implements AutoCloseable {
    private final Lifetime life;
    private final Replay replay;

    Recording(Lifetime life, Replay replay) {
        this.life = life;
        this.replay = replay;
    }

    /**
     * Runs the recorded calls. On a GPU they are queued, and if their physics can fail this first waits for the previous
     * replay. A warm replay allocates nothing. Inside {@link Ceed#record}, it adds its calls to the new recording, which
     * does not need this one to stay open.
     *
     * <p>It makes the checks of all its calls before it runs any, and so throws and changes nothing where one of them
     * would. Failed physics reaches the outputs as {@link PhysicsException} describes, and does not stop the later calls.
     *
     * @throws IllegalStateException if something that it uses is closed, has a conflicting view, or is read but has no values
     * @throws IllegalArgumentException if a loan or {@link Operator#bind} has made an output overlap an input
     */
    public void replay() {
        replay.run();
    }

    /** Whether the last replay was one launch of a CUDA or HIP graph. On a CPU it never is. */
    public boolean usedGraph() {
        return life.call(replay::usedGraph);
    }

    /** Releases the graph, once its queued replays have run. */
    @Override
    public void close() {
        life.close();
    }

    @Override
    public String toString() {
        return life.toString();
    }
}
