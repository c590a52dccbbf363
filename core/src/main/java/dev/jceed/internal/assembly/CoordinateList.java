package dev.jceed.internal.assembly;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The row and the column of each value of a sparse matrix. Pairs may repeat. */
@SuppressWarnings("ArrayRecordComponent") // a carrier that is never compared
public record CoordinateList(int[] rows, int[] columns) {
    /**
     * The distinct pairs as compressed rows, each with ascending columns.
     *
     * @param places for each pair of the coordinates, where it is among those
     */
    @SuppressWarnings("ArrayRecordComponent") // a carrier that is never compared
    public record Compressed(int[] rowStarts, int[] columns, int[] places) {}

    /** Those of the blocks' entries, one block after the other. */
    public static CoordinateList of(List<MatrixBlock> blocks, int count) {
        CoordinateList all = new CoordinateList(new int[count], new int[count]);
        long start = 0;
        for (MatrixBlock block : blocks) {
            long first = start;
            long each = (long) block.componentPairs() * block.rows() * block.columns();
            LongStream.range(0, block.elements()).parallel().forEach(e -> all.list(block, e, (int) (first + e * each)));
            start += block.elements() * each;
        }
        return all;
    }

    private void list(MatrixBlock block, long element, int first) {
        int outComponents = block.out().components();
        for (int pair = 0, next = first; pair < block.componentPairs(); pair++) {
            for (int m = 0; m < block.rows(); m++) {
                int row = (int) block.out().map().position(element, m, pair % outComponents);
                for (int n = 0; n < block.columns(); n++, next++) {
                    rows[next] = row;
                    columns[next] = (int) block.in().map().position(element, n, pair / outComponents);
                }
            }
        }
    }

    public Compressed compress(int rowCount) {
        int[] starts = new int[rowCount + 1];
        for (int row : rows) {
            starts[row + 1]++;
        }
        Arrays.parallelPrefix(starts, Integer::sum);
        int[] sorted = new int[rows.length];
        int[] next = starts.clone();
        for (int i = 0; i < rows.length; i++) {
            sorted[next[rows[i]]++] = columns[i];
        }
        int[] rowStarts = new int[rowCount + 1];
        IntStream.range(0, rowCount)
                .parallel()
                .forEach(row -> rowStarts[row + 1] = sortDistinct(sorted, starts[row], starts[row + 1]));
        Arrays.parallelPrefix(rowStarts, Integer::sum);
        int[] distinct = new int[rowStarts[rowCount]];
        for (int row = 0; row < rowCount; row++) {
            System.arraycopy(sorted, starts[row], distinct, rowStarts[row], rowStarts[row + 1] - rowStarts[row]);
        }
        // That array has served, and is of the right length.
        int[] places = sorted;
        Arrays.parallelSetAll(
                places, i -> Arrays.binarySearch(distinct, rowStarts[rows[i]], rowStarts[rows[i] + 1], columns[i]));
        return new Compressed(rowStarts, distinct, places);
    }

    /** Leaves a range's distinct values at its start, ascending, and gives their number. */
    private static int sortDistinct(int[] values, int from, int to) {
        Arrays.sort(values, from, to);
        int end = from;
        for (int i = from; i < to; i++) {
            if (end == from || values[end - 1] != values[i]) {
                values[end++] = values[i];
            }
        }
        return end - from;
    }
}
