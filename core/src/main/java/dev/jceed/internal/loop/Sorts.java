package dev.jceed.internal.loop;

/** Stable sorts, whose results do not depend on the place or the number of threads. */
public final class Sorts {
    /** The members of group g, ascending, are {@code members[starts[g]]} up to {@code members[starts[g + 1]]}. */
    public record Groups(Ints starts, Ints members) {}

    private static final int MOST_LANES = 32;

    private Sorts() {}

    /**
     * Lists the indices that have each key below {@code groups}, and leaves out those with a negative key. This suits many
     * small groups, such as the cells around each node.
     */
    public static Groups group(Loops loops, Ints keys, int groups) {
        int length = keys.length();
        Ints starts = loops.ints(groups + 1);
        // Entry g + 1 is first the size of group g, then its start, then its next free place, and so at last its end.
        loops.forEach(length, 4L * length, i -> {
            int key = keys.get(i);
            if (key >= 0) {
                starts.getAndAdd(key + 1, 1);
            }
        });
        Ints members = loops.ints((int) Scans.exclusive(loops, starts));
        loops.forEach(length, 4L * length, i -> {
            int key = keys.get(i);
            if (key >= 0) {
                members.set(starts.getAndAdd(key + 1, 1), i);
            }
        });
        segments(loops, starts, members);
        return new Groups(starts, members);
    }

    /**
     * Sorts the values from {@code starts[s]} up to {@code starts[s + 1]}, which must be distinct, for each segment s. Each
     * of a segment's lanes sorts one run, and then values go to their ranks among all runs. The host has one lane.
     */
    public static void segments(Loops loops, Ints starts, Ints values) {
        int segments = starts.length() - 1;
        int lanes = loops.isDevice() ? Math.clamp(values.length() / Math.max(segments, 1), 1, MOST_LANES) : 1;
        loops.forEach(segments * lanes, 4L * values.length(), i -> {
            int start = starts.get(i / lanes);
            int length = starts.get(i / lanes + 1) - start;
            int run = (length + lanes - 1) / lanes;
            values.sort(start + Math.min(i % lanes * run, length), start + Math.min((i % lanes + 1) * run, length));
        });
        if (lanes == 1) {
            return;
        }
        try (Loops scratch = loops.scope()) {
            Ints runs = scratch.copyOf(values);
            scratch.forEach(segments * lanes, i -> {
                int start = starts.get(i / lanes);
                int end = starts.get(i / lanes + 1);
                int run = (end - start + lanes - 1) / lanes;
                for (int k = start + i % lanes; k < end; k += lanes) {
                    int value = runs.get(k);
                    int place = start;
                    for (int first = start; first < end; first += run) {
                        place += runs.lowerBound(first, Math.min(first + run, end), value) - first;
                    }
                    values.set(place, value);
                }
            });
        }
    }

    /** The indices in the order of their keys' lowest {@code bits} bits, as unsigned numbers, by a radix sort. */
    public static Ints order(Loops loops, Longs keys, int bits) {
        int length = keys.length();
        int mostBits = loops.isDevice() ? 4 : 11;
        int radix = 1 << mostBits;
        int chunk = 16 * radix;
        int chunks = Math.ceilDiv(length, chunk);
        int passes = Math.ceilDiv(bits, mostBits);
        Ints result = loops.ints(length);
        try (Loops scratch = loops.scope()) {
            Ints other = scratch.ints(length);
            Ints digits = scratch.ints(length);
            // By chunk, so that threads share no cache line, and by digit, which is the order of the result.
            Ints places = scratch.ints(chunks * radix);
            Ints byDigit = scratch.ints(chunks * radix);
            Ints first = passes % 2 == 0 ? result : other;
            scratch.forEach(length, i -> first.set(i, i));
            for (int pass = 0; pass < passes; pass++) {
                Ints source = (passes - pass) % 2 == 0 ? result : other;
                Ints target = (passes - pass) % 2 == 0 ? other : result;
                int shift = pass * mostBits;
                int mask = (1 << Math.min(mostBits, bits - shift)) - 1;
                scratch.forEach(places.length(), i -> places.set(i, 0));
                scratch.forEach(length, i -> digits.set(i, (int) (keys.get(source.get(i)) >>> shift) & mask));
                scratch.forEach(chunks, length, c -> {
                    for (int i = c * chunk, end = i + Math.min(chunk, length - i); i < end; i++) {
                        int counter = c * radix + digits.get(i);
                        places.set(counter, places.get(counter) + 1);
                    }
                });
                scratch.forEach(places.length(), i -> byDigit.set(i, places.get(i % chunks * radix + i / chunks)));
                Scans.exclusive(scratch, byDigit);
                scratch.forEach(places.length(), i -> places.set(i, byDigit.get(i % radix * chunks + i / radix)));
                scratch.forEach(chunks, length, c -> {
                    for (int i = c * chunk, end = i + Math.min(chunk, length - i); i < end; i++) {
                        int counter = c * radix + digits.get(i);
                        int place = places.get(counter);
                        places.set(counter, place + 1);
                        target.set(place, source.get(i));
                    }
                });
            }
        }
        return result;
    }
}
