package dev.jceed.internal.loop;

/** Prefix sums and selection, as loops over chunks. */
public final class Scans {
    private Scans() {}

    /** A device wants many short chunks, and the host a few long ones. */
    private static int chunk(Loops loops) {
        return loops.isDevice() ? 32 : 16_384;
    }

    /**
     * Replaces each entry by the sum of those before it, and returns the sum of all. With a spare last entry, that turns
     * counts into the starts of compressed rows. The entries are meaningless if the sum does not fit an int.
     */
    public static long exclusive(Loops loops, Ints values) {
        int length = values.length();
        int chunk = chunk(loops);
        int chunks = Math.ceilDiv(length, chunk);
        return loops.inScope(scratch -> {
            Longs totals = scratch.longs(chunks + 1);
            scratch.forEach(chunks, length, c -> {
                long sum = 0;
                for (int i = c * chunk, end = i + Math.min(chunk, length - i); i < end; i++) {
                    sum += values.get(i);
                }
                totals.set(c, sum);
            });
            exclusive(scratch, totals);
            scratch.forEach(chunks, length, c -> {
                int sum = (int) totals.get(c);
                for (int i = c * chunk, end = i + Math.min(chunk, length - i); i < end; i++) {
                    int value = values.get(i);
                    values.set(i, sum);
                    sum += value;
                }
            });
            return totals.read(chunks);
        });
    }

    private static void exclusive(Loops scratch, Longs values) {
        int length = values.length();
        int chunk = 4 * chunk(scratch);
        int chunks = Math.ceilDiv(length, chunk);
        Longs totals = scratch.longs(chunks);
        scratch.forEach(chunks, length, c -> {
            long sum = 0;
            for (int i = c * chunk, end = Math.min(i + chunk, length); i < end; i++) {
                long value = values.get(i);
                values.set(i, sum);
                sum += value;
            }
            totals.set(c, sum);
        });
        if (chunks > 1) {
            exclusive(scratch, totals);
            scratch.forEach(length, i -> values.set(i, values.get(i) + totals.get(i / chunk)));
        }
    }

    /** The indices of the entries that are not zero, ascending, in a new buffer. */
    public static Ints nonZero(Loops loops, Ints flags) {
        int length = flags.length();
        return loops.inScope(scratch -> {
            Ints ranks = scratch.ints(length);
            scratch.forEach(length, i -> ranks.set(i, flags.get(i) != 0 ? 1 : 0));
            Ints indices = loops.ints((int) exclusive(scratch, ranks));
            scratch.forEach(length, i -> {
                if (flags.get(i) != 0) {
                    indices.set(ranks.get(i), i);
                }
            });
            return indices;
        });
    }
}
