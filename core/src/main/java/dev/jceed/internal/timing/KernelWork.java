package dev.jceed.internal.timing;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The steps from a lambda to a kernel, counted over all threads of the process. They overlap a timeline's phases. */
public enum KernelWork {
    /** From bytecode to the IR. */
    TRANSLATED,
    /** By a vendor's compiler, because the cache lacked the kernel. */
    COMPILED,
    /** Onto a device. */
    LOADED;

    @SuppressWarnings("ImmutableEnumChecker") // counting is the purpose
    private final AtomicInteger count = new AtomicInteger();

    @SuppressWarnings("ImmutableEnumChecker")
    private final AtomicLong nanoseconds = new AtomicLong();

    /** Begins one such step, for a {@code try} statement. */
    public Timeline.Span begin() {
        long start = System.nanoTime();
        return () -> {
            nanoseconds.addAndGet(System.nanoTime() - start);
            count.incrementAndGet();
        };
    }

    /** How many have ended. */
    public int count() {
        return count.get();
    }

    /** The sum of their wall times. */
    public double seconds() {
        return nanoseconds.get() / 1e9;
    }
}
