package dev.jceed.internal.loop;

/** Runs the lambdas themselves, and has finished when it returns. */
public record HostRunner(Workers workers) implements LoopRunner {
    /** A reduction is a tree over runs of so many terms, so that the error of a sum grows slowly with its length. */
    private static final int RUN = 512;

    /** The subtrees that threads divide among them. Their number depends on the loop alone, and so do the bits. */
    private static final int MOST_BRANCHES = 256;

    @Override
    public void forEach(long count, long work, Loop body) {
        SerialLoops serial = SerialLoops.of(body);
        workers.share(count, work, body, (from, to) -> serial.forEach(body, from, to));
    }

    @Override
    public void reduce(Join join, long count, long work, Loop term, Reals results, int at) {
        SerialLoops serial = SerialLoops.of(term);
        int branches = Integer.highestOneBit(Math.clamp(Math.min(count, work / RUN), 1, MOST_BRANCHES));
        double[] partial = new double[branches];
        workers.share(branches, work, term, (first, end) -> {
            for (long i = first; i < end; i++) {
                partial[(int) i] = subtree(serial, join, term, count * i / branches, count * (i + 1) / branches);
            }
        });
        for (int left = branches / 2; left > 0; left /= 2) {
            for (int i = 0; i < left; i++) {
                partial[i] = join.of(partial[2 * i], partial[2 * i + 1]);
            }
        }
        results.put(at, partial[0], false);
    }

    private static double subtree(SerialLoops serial, Join join, Loop term, long from, long to) {
        if (to - from <= RUN) {
            return serial.reduce(join, term, from, to);
        }
        long middle = (from + to) / 2;
        return join.of(subtree(serial, join, term, from, middle), subtree(serial, join, term, middle, to));
    }

    @Override
    public void sumSegments(Ints starts, long work, Loop.SegmentTerm term, Reals sums, boolean adds) {
        SerialLoops serial = SerialLoops.of(term);
        workers.share(
                starts.length() - 1L,
                work,
                term,
                (from, to) -> serial.sumSegments(starts, term, sums, adds, (int) from, (int) to));
    }
}
