package dev.jceed.internal.fem.amg;

import dev.jceed.CompressedPattern;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * A block CSR sparsity pattern. Rows and columns count blocks, and each row's columns ascend.
 *
 * <p>Values lie as {@code [row][row within a block][block of the row][column within a block]}. That is the order of scalar
 * CSR too, so they go to the device as they are.
 */
final class BlockPattern {
    private static final int MOST_VALUES = Integer.MAX_VALUE - 8;

    /** Lists a row's columns, in any order and with any repeats. */
    interface Rows {
        void visit(int row, IntConsumer column);
    }

    final int height;
    final int width;
    final int columnCount;
    final int[] starts;
    final int[] columns;

    private BlockPattern(int height, int width, int columnCount, int[] starts, int[] columns) {
        this.height = height;
        this.width = width;
        this.columnCount = columnCount;
        this.starts = starts;
        this.columns = columns;
    }

    static BlockPattern of(int rowCount, int columnCount, int height, int width, Rows rows) {
        int[] starts = new int[rowCount + 1];
        ParallelRows.forEach(rowCount, (from, to) -> {
            Distinct distinct = new Distinct(columnCount);
            for (int row = from; row < to; row++) {
                starts[row + 1] = distinct.collect(rows, row);
            }
        });
        long blocks = Arrays.stream(starts).asLongStream().sum();
        if (Math.max(blocks * height, columnCount) * width > MOST_VALUES) {
            throw new IllegalArgumentException("a matrix of algebraic multigrid would have " + blocks * height * width
                    + " values, and must have under 2^31");
        }
        Arrays.parallelPrefix(starts, Integer::sum);
        int[] columns = new int[(int) blocks];
        ParallelRows.forEach(rowCount, (from, to) -> {
            Distinct distinct = new Distinct(columnCount);
            for (int row = from; row < to; row++) {
                int count = distinct.collect(rows, row);
                Arrays.sort(distinct.found, 0, count);
                System.arraycopy(distinct.found, 0, columns, starts[row], count);
            }
        });
        return new BlockPattern(height, width, columnCount, starts, columns);
    }

    /** Gathers the columns of one row after another. */
    private static final class Distinct implements IntConsumer {
        /** For each column, one more than the last row that had it. */
        private final int[] seen;

        private int[] found = new int[64];
        private int mark;
        private int count;

        Distinct(int columnCount) {
            seen = new int[columnCount];
        }

        int collect(Rows rows, int row) {
            mark = row + 1;
            count = 0;
            rows.visit(row, this);
            return count;
        }

        @Override
        public void accept(int column) {
            if (seen[column] != mark) {
                seen[column] = mark;
                if (count == found.length) {
                    found = Arrays.copyOf(found, 2 * count);
                }
                found[count++] = column;
            }
        }
    }

    int rowCount() {
        return starts.length - 1;
    }

    /** The number of values. */
    int size() {
        return columns.length * height * width;
    }

    /** The distance in the array from a value to the one below it in its block. */
    int stride(int row) {
        return (starts[row + 1] - starts[row]) * width;
    }

    /** Where the first value of a block lies, given its row and its place in {@link #columns}. */
    int offset(int row, int block) {
        return (starts[row] * (height - 1) + block) * width;
    }

    /** The place of a block in {@link #columns}, or a negative number. */
    int find(int row, int column) {
        return Arrays.binarySearch(columns, starts[row], starts[row + 1], column);
    }

    BlockPattern times(BlockPattern right) {
        return of(rowCount(), right.columnCount, height, right.width, (row, column) -> {
            for (int k = starts[row]; k < starts[row + 1]; k++) {
                for (int l = right.starts[columns[k]], end = right.starts[columns[k] + 1]; l < end; l++) {
                    column.accept(right.columns[l]);
                }
            }
        });
    }

    BlockPattern transpose() {
        int[] flippedStarts = new int[columnCount + 1];
        for (int column : columns) {
            flippedStarts[column + 1]++;
        }
        Arrays.parallelPrefix(flippedStarts, Integer::sum);
        int[] next = flippedStarts.clone();
        int[] rows = new int[columns.length];
        for (int row = 0; row < rowCount(); row++) {
            for (int k = starts[row]; k < starts[row + 1]; k++) {
                rows[next[columns[k]]++] = row;
            }
        }
        return new BlockPattern(width, height, rowCount(), flippedStarts, rows);
    }

    /** The scalar CSR pattern of the same values. */
    CompressedPattern plain() {
        int[] plainStarts = new int[rowCount() * height + 1];
        int[] plainColumns = new int[size()];
        ParallelRows.forEach(rowCount(), (from, to) -> {
            for (int row = from; row < to; row++) {
                int next = offset(row, starts[row]);
                for (int r = 0; r < height; r++) {
                    for (int k = starts[row]; k < starts[row + 1]; k++) {
                        for (int c = 0; c < width; c++) {
                            plainColumns[next++] = columns[k] * width + c;
                        }
                    }
                    plainStarts[row * height + r + 1] = next;
                }
            }
        });
        return CompressedPattern.of(plainStarts, plainColumns, columnCount * width);
    }
}
