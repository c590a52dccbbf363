package dev.jceed.internal.fem.solver;

import java.util.concurrent.CancellationException;

/** Ends long work when its thread is interrupted. The thread's interrupt flag is left set. */
public final class Interrupts {
    private Interrupts() {}

    /** Whether this thread has been interrupted. */
    public static boolean pending() {
        return Thread.currentThread().isInterrupted();
    }

    /** Throws {@link CancellationException}, with the name of the work, if the ranks have agreed on an interrupt. */
    public static void throwIf(boolean interrupted, Object work) {
        if (interrupted) {
            throw new CancellationException(
                    work + " stopped, because " + (pending() ? "its thread" : "another rank") + " was interrupted");
        }
    }
}
