package dev.jceed.internal.fem.amg;

import java.util.stream.IntStream;

/** A parallel loop over rows. Rows are independent, so the result does not depend on the number of cores. */
final class ParallelRows {
    private static final int LEAST_ROWS = 256;

    /** Work on the rows from {@code from} to {@code to - 1}. */
    interface Task {
        void run(int from, int to);
    }

    private ParallelRows() {}

    static void forEach(int rows, Task task) {
        int count = Math.clamp(rows / LEAST_ROWS, 1, 4 * Runtime.getRuntime().availableProcessors());
        IntStream.range(0, count)
                .parallel()
                .forEach(i -> task.run((int) ((long) rows * i / count), (int) ((long) rows * (i + 1) / count)));
    }
}
