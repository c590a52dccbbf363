package dev.jceed.internal.assembly;

import java.util.Arrays;
import java.util.List;

/** The row and the column of each value of a sparse matrix. Pairs may repeat. */
@SuppressWarnings("ArrayRecordComponent") // a carrier that is never compared
public record Coordinates(int[] rows, int[] columns) {
    /**
     * The distinct pairs as compressed rows, each with ascending columns.
     *
     * @param places for each pair of the coordinates, where it is among those
     */
    @SuppressWarnings("ArrayRecordComponent") // a carrier that is never compared
    public record Compressed(int[] rowStarts, int[] columns, int[] places) {}

    /** Those of the blocks' entries, one block after the other. */
    public static Coordinates of(List<Block> blocks, int count) {
        int[] rows = new int[count];
        int[] columns = new int[count];
        int next = 0;
        for (Block block : blocks) {
            int outComponents = block.out().components();
            for (long e = 0; e < block.elements(); e++) {
                for (int pair = 0; pair < block.componentPairs(); pair++) {
                    for (int m = 0; m < block.rows(); m++) {
                        int row = (int) block.out().map().position(e, m, pair % outComponents);
                        for (int n = 0; n < block.columns(); n++, next++) {
                            rows[next] = row;
                            columns[next] = (int) block.in().map().position(e, n, pair / outComponents);
                        }
                    }
                }
            }
        }
        return new Coordinates(rows, columns);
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
        int distinct = 0;
        for (int row = 0; row < rowCount; row++) {
            Arrays.sort(sorted, starts[row], starts[row + 1]);
            for (int i = starts[row]; i < starts[row + 1]; i++) {
                if (distinct == rowStarts[row] || sorted[distinct - 1] != sorted[i]) {
                    sorted[distinct++] = sorted[i];
                }
            }
            rowStarts[row + 1] = distinct;
        }
        int[] places = new int[rows.length];
        Arrays.parallelSetAll(
                places, i -> Arrays.binarySearch(sorted, rowStarts[rows[i]], rowStarts[rows[i] + 1], columns[i]));
        return new Compressed(rowStarts, Arrays.copyOf(sorted, distinct), places);
    }
}
