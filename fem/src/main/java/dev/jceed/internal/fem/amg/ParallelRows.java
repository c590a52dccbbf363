package dev.jceed.internal.fem.amg;

import java.util.stream.IntStream;

/** Shares rows among the cores. Each row's result is its own, so the bits do not depend on how many there are. */
final class ParallelRows {
    private static final int LEAST_ROWS = 256;

    /** Work on the rows from one to before another. */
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
