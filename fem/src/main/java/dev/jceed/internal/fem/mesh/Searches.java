package dev.jceed.internal.fem.mesh;

import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Workers;
import java.util.function.IntPredicate;

/** Searches on all the host's cores that find what a serial search would, so that a check always reports the same fault. */
public final class Searches {
    /** The answer if no index passes. */
    public static final int NONE = Integer.MAX_VALUE;

    private Searches() {}

    /** The lowest index below the count that passes a test, which touches about {@code work} entries. */
    public static int first(int count, int work, IntPredicate test) {
        Ints lowest = Ints.of(new int[] {NONE});
        Workers.COMMON.share(count, (long) count * work, test, (from, to) -> {
            for (int i = (int) from; i < to; i++) {
                if (test.test(i)) {
                    lowest.lowerTo(0, i);
                    return;
                }
            }
        });
        return lowest.read(0);
    }
}
