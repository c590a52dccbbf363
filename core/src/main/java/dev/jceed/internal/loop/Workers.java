package dev.jceed.internal.loop;

import java.util.stream.IntStream;

/** Threads among which a range of indices is divided. */
public interface Workers {
    /** Java's common pool, which any number of callers may use at once. */
    Workers COMMON = (count, work, stretch) -> {
        long most = Math.min(count, 8L * Runtime.getRuntime().availableProcessors());
        int tasks = (int) Math.min(work / 20_000, most);
        if (tasks < 2) {
            stretch.run(0, count);
        } else {
            IntStream.range(0, tasks).parallel().forEach(i -> stretch.run(count * i / tasks, count * (i + 1) / tasks));
        }
    };

    /** Work on the indices from one up to another. */
    interface Stretch {
        void run(long from, long to);
    }

    /** Divides some indices, whose work touches so many entries in all, and returns when all are done. */
    void share(long count, long work, Stretch stretch);
}
