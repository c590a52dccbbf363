package dev.jceed.internal.lifetime;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Takes the result of work on another thread as if it had run on this one. */
public final class Futures {
    private Futures() {}

    /** Waits whatever the interrupts, and throws the work's own exception. */
    public static <T> T join(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException wrapped) {
            if (wrapped.getCause() instanceof Error error) {
                throw error;
            }
            throw wrapped.getCause() instanceof RuntimeException failure ? failure : wrapped;
        }
    }
}
