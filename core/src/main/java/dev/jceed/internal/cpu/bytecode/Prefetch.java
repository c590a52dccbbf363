package dev.jceed.internal.cpu.bytecode;

/** Java has no instruction that prefetches, but a loop that does nothing else keeps many reads in flight at once. */
public final class Prefetch {
    private Prefetch() {}

    /** Reads the entries at every {@code step}th of some offsets. The caller must keep the result, or nothing is read. */
    public static long listed(long vector, int[] offsets, int from, int count, int step) {
        long seen = 0;
        for (int i = from, end = from + count; i < end && i >= 0; i += step) {
            seen ^= Raw.getLong(vector + (long) offsets[i] * Double.BYTES);
        }
        return seen;
    }
}
