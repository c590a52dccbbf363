package dev.jceed.internal.loop;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;

/** Searches on all the host's cores that find what a serial search would, so that a check always reports the same fault. */
public final class Searches {
    /** The answer if no index passes. */
    public static final int NONE = Integer.MAX_VALUE;

    /** Returns the lowest index that passes, from one index up to another, or {@link #NONE}. */
    public interface SerialSearch {
        int firstIn(int from, int to);
    }

    private Searches() {}

    /** The lowest index below the count that passes a test, which touches about {@code workEach} entries. */
    public static int first(int count, int workEach, IntPredicate test) {
        return search(count, workEach, test, (from, to) -> {
            for (int i = from; i < to; i++) {
                if (test.test(i)) {
                    return i;
                }
            }
            return NONE;
        });
    }

    /** As {@link #first}, for a test that needs scratch memory, or that is too short to be worth a call for each index. */
    public static int firstByRanges(int count, int workEach, SerialSearch serial) {
        return search(count, workEach, serial, serial);
    }

    private static int search(int count, int workEach, Object lambda, SerialSearch serial) {
        AtomicInteger lowest = new AtomicInteger(NONE);
        Workers.COMMON.share(count, (long) count * workEach, lambda, (from, to) -> {
            int found = from < lowest.get() ? serial.firstIn((int) from, (int) to) : NONE;
            if (found != NONE) {
                lowest.accumulateAndGet(found, Math::min);
            }
        });
        return lowest.get();
    }
}
