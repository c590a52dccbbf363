package dev.jceed.internal.fem.amg;

import dev.jceed.CompressedPattern;
import java.nio.IntBuffer;

/** Turns a user's square matrix into blocks, with zeros in the rows and columns of its fixed entries. */
public final class BlockConversion {
    private final IntBuffer starts;
    private final IntBuffer columns;
    private final int size;
    private final boolean[] fixed;
    private final BlockPattern blocks;
    private final BlockMatrix matrix;

    public BlockConversion(CompressedPattern pattern, int size, int[] fixedEntries) {
        this.size = size;
        starts = pattern.rowStarts();
        columns = pattern.columns();
        fixed = new boolean[pattern.rowCount()];
        for (int entry : fixedEntries) {
            fixed[entry] = true;
        }
        int nodes = fixed.length / size;
        blocks = BlockPattern.of(nodes, nodes, size, size, (node, column) -> {
            for (int i = node * size; i < (node + 1) * size; i++) {
                for (int k = starts.get(i), end = starts.get(i + 1); k < end && !fixed[i]; k++) {
                    if (!fixed[columns.get(k)]) {
                        column.accept(columns.get(k) / size);
                    }
                }
            }
        });
        matrix = new BlockMatrix(blocks);
    }

    /** The matrix with these values, which are in the order of the user's pattern. It overwrites the last call's. */
    public BlockMatrix matrix(double[] values) {
        ParallelRows.forEach(fixed.length, (from, to) -> {
            for (int i = from; i < to; i++) {
                if (!fixed[i]) {
                    copyRow(i, values, matrix.values);
                }
            }
        });
        return matrix;
    }

    private void copyRow(int i, double[] source, double[] target) {
        int node = i / size;
        int block = blocks.starts[node];
        int down = i % size * blocks.stride(node);
        for (int k = starts.get(i), end = starts.get(i + 1); k < end; k++) {
            int j = columns.get(k);
            if (!fixed[j]) {
                while ((blocks.columns[block] + 1) * size <= j) {
                    block++;
                }
                target[blocks.offset(node, block) + down + j - blocks.columns[block] * size] = source[k];
            }
        }
    }
}
