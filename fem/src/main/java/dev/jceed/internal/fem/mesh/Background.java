package dev.jceed.internal.fem.mesh;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.ForkJoinPool;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value that is computed once, by the first thread that asks for it. Any other waits for that. The computation must make
 * no call to other ranks.
 */
public final class Background<T> implements Supplier<T> {
    private @Nullable Supplier<T> computation;
    private @Nullable T value;

    public Background(Supplier<T> computation) {
        this.computation = computation;
    }

    /** Has a thread of the common pool ask for the value, so that the caller's own work overlaps with it. */
    @SuppressWarnings("FutureReturnValueIgnored") // a computation that fails is run again by whoever asks next
    public void start() {
        ForkJoinPool.commonPool().submit(this::get);
    }

    @Override
    public synchronized T get() {
        if (computation != null) {
            value = computation.get();
            computation = null;
        }
        return requireNonNull(value);
    }
}
