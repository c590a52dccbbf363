package dev.jceed.internal.loop;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Cuts a range of indices into runs for the host's cores, for loops that need scratch and return a result. The
 * runs depend on the size of the work alone, so results that are joined in their order do not depend on the threads.
 */
public final class Runs {
    /** Computes something of the indices from one up to another. */
    public interface Mapper<T> {
        T of(int from, int to);
    }

    private static final int LEAST_WORK = 20_000;
    private static final int MOST_RUNS = 512;

    private Runs() {}

    /** The results of one or more runs in their order. Each index touches about {@code workEach} entries. */
    public static <T> List<T> map(int count, int workEach, Mapper<T> mapper) {
        long work = (long) count * workEach;
        int runs = Math.clamp(Math.min(work / LEAST_WORK, count), 1, MOST_RUNS);
        List<T> results = new ArrayList<>(Collections.nCopies(runs, null));
        Workers.COMMON.share(runs, work, mapper, (first, end) -> {
            for (long run = first; run < end; run++) {
                results.set((int) run, mapper.of((int) (count * run / runs), (int) (count * (run + 1) / runs)));
            }
        });
        return results;
    }

    /** As {@link #map}, with the results added up. */
    public static double sum(int count, int workEach, Mapper<Double> mapper) {
        double sum = 0;
        for (double part : map(count, workEach, mapper)) {
            sum += part;
        }
        return sum;
    }
}
