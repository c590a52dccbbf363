package dev.jceed.internal.backend;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Why some work failed. It stays with the vectors that were computed from that work, until they are overwritten.
 *
 * @param seen shared with the failure's repeats
 */
public record Failure(Kind kind, String message, @Nullable Throwable cause, long order, AtomicBoolean seen) {
    /** Makes the exception that users get. */
    public interface Kind {
        RuntimeException create(String message, @Nullable Throwable cause);
    }

    /** Of two failures, the one with the lower {@code order} came first. */
    public Failure(Kind kind, String message, @Nullable Throwable cause, long order) {
        this(kind, message, cause, order, new AtomicBoolean());
    }

    /** The same failure in later work. Whoever sees one of the two has seen both. */
    public Failure repeatedAt(long laterOrder) {
        return new Failure(kind, message, cause, laterOrder, seen);
    }

    public static @Nullable Failure first(@Nullable Failure a, @Nullable Failure b) {
        return a == null || (b != null && b.order < a.order) ? b : a;
    }

    public boolean isSeen() {
        return seen.get();
    }

    /** A new exception to throw, after which the failure counts as seen. */
    public RuntimeException report() {
        seen.set(true);
        return kind.create(message, cause);
    }

    public void throwIfUnseen() {
        if (!isSeen()) {
            throw report();
        }
    }
}
