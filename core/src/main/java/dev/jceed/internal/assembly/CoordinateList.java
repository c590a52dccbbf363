package dev.jceed.internal.assembly;

import dev.jceed.internal.loop.Loops;
import java.util.List;

/** The row and the column of each value of a sparse matrix. Pairs may repeat. */
@SuppressWarnings("ArrayRecordComponent") // a carrier that is never compared
public record CoordinateList(int[] rows, int[] columns) {
    /** Those of the blocks' entries, one block after the other. */
    public static CoordinateList of(List<MatrixBlock> blocks, int count) {
        CoordinateList all = new CoordinateList(new int[count], new int[count]);
        long start = 0;
        for (MatrixBlock block : blocks) {
            long first = start;
            long each = (long) block.componentPairs() * block.rows() * block.columns();
            Loops.host()
                    .forEach(
                            Math.toIntExact(block.elements()),
                            block.elements() * each,
                            e -> all.list(block, e, (int) (first + e * each)));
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
}
