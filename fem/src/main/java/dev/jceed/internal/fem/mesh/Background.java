package dev.jceed.internal.fem.mesh;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value that is computed once, by the first thread that asks for it. Any other waits for that. Unlike a future, it never
 * waits for a free thread of the pool. The computation must make no call to other ranks.
 */
public final class Background<T> implements Supplier<T> {
    private @Nullable Supplier<T> computation;
    private @Nullable T value;

    public Background(Supplier<T> computation) {
        this.computation = computation;
    }

    /** A value whose computation has been {@link #start}ed. */
    public static <T> Background<T> started(Supplier<T> computation) {
        Background<T> value = new Background<>(computation);
        value.start();
        return value;
    }

    /**
     * Has a thread of the common pool ask for the value, so that the caller's own work overlaps with it. The task holds this
     * object weakly, so a busy pool keeps no mesh alive.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // a computation that fails is run again by whoever asks next
    public void start() {
        WeakReference<Background<T>> wanted = new WeakReference<>(this);
        ForkJoinPool.commonPool().submit(() -> Optional.ofNullable(wanted.get()).ifPresent(Background::get));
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
