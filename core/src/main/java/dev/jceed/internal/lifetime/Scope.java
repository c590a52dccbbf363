package dev.jceed.internal.lifetime;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;

/** Releases that run once, newest first, and all of them even when some fail. */
public final class Scope implements AutoCloseable {
    private final Deque<Runnable> releases = new ArrayDeque<>();

    /** Builds something in a new scope, which is closed if the building fails. */
    public static <T> T build(Function<Scope, T> builder) {
        Scope scope = new Scope();
        try {
            return builder.apply(scope);
        } catch (RuntimeException | Error failure) {
            scope.closeAfter(failure);
            throw failure;
        }
    }

    public void onClose(Runnable release) {
        releases.push(release);
    }

    /** Runs the releases, and throws the first failure with the others suppressed. */
    @Override
    public void close() {
        try {
            while (!releases.isEmpty()) {
                releases.pop().run();
            }
        } catch (RuntimeException | Error failure) {
            closeAfter(failure);
            throw failure;
        }
    }

    private void closeAfter(Throwable first) {
        while (!releases.isEmpty()) {
            try {
                releases.pop().run();
            } catch (RuntimeException | Error later) {
                if (!later.equals(first)) {
                    first.addSuppressed(later);
                }
            }
        }
    }
}
