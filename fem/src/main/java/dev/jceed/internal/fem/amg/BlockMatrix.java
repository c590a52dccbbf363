package dev.jceed.internal.fem.amg;

import java.util.Arrays;

/** A sparse matrix of dense blocks. Its pattern and its array serve many sets of values. */
public final class BlockMatrix {
    final BlockPattern pattern;
    final double[] values;

    /** A matrix of zeros. */
    BlockMatrix(BlockPattern pattern) {
        this.pattern = pattern;
        values = new double[pattern.size()];
    }

    /** The number of rows, not of blocks. */
    public int length() {
        return pattern.rowCount() * pattern.height;
    }

    /** The array of values itself, not a copy. */
    public double[] values() {
        return values;
    }

    /** The diagonal of a square matrix. */
    public double[] diagonal() {
        double[] diagonal = new double[length()];
        for (int row = 0; row < pattern.rowCount(); row++) {
            int block = pattern.find(row, row);
            for (int r = 0; block >= 0 && r < pattern.height; r++) {
                diagonal[row * pattern.height + r] = values[pattern.offset(row, block) + r * pattern.stride(row) + r];
            }
        }
        return diagonal;
    }

    /** Every entry of a small, square matrix, by rows. */
    public double[] dense() {
        int length = length();
        int size = pattern.height;
        double[] dense = new double[length * length];
        for (int i = 0, next = 0; i < length; i++) {
            for (int k = pattern.starts[i / size]; k < pattern.starts[i / size + 1]; k++, next += size) {
                System.arraycopy(values, next, dense, i * length + pattern.columns[k] * size, size);
            }
        }
        return dense;
    }

    void clear() {
        ParallelRows.forEach(
                pattern.rowCount(),
                (from, to) -> Arrays.fill(
                        values, pattern.offset(from, pattern.starts[from]), pattern.offset(to, pattern.starts[to]), 0));
    }

    /** Overwrites a matrix of the transposed pattern. */
    void transposeTo(BlockMatrix result) {
        BlockPattern flipped = result.pattern;
        ParallelRows.forEach(flipped.rowCount(), (from, to) -> {
            for (int row = from; row < to; row++) {
                for (int k = flipped.starts[row]; k < flipped.starts[row + 1]; k++) {
                    int column = flipped.columns[k];
                    int source = pattern.offset(column, pattern.find(column, row));
                    for (int r = 0; r < flipped.height; r++) {
                        int target = flipped.offset(row, k) + r * flipped.stride(row);
                        for (int c = 0; c < flipped.width; c++) {
                            result.values[target + c] = values[source + c * pattern.stride(column) + r];
                        }
                    }
                }
            }
        });
    }

    /** Adds a multiple of a block's row. The loops of 3 and 6 are unrolled, as the JIT's loops are slow to start. */
    void addScaled(int target, double factor, double[] from, int source, int count) {
        switch (count) {
            case 1 -> values[target] += factor * from[source];
            case 3 -> addThree(target, factor, from, source);
            case 6 -> {
                addThree(target, factor, from, source);
                addThree(target + 3, factor, from, source + 3);
            }
            default -> {
                for (int c = 0; c < count; c++) {
                    values[target + c] += factor * from[source + c];
                }
            }
        }
    }

    private void addThree(int target, double factor, double[] from, int source) {
        values[target] += factor * from[source];
        values[target + 1] += factor * from[source + 1];
        values[target + 2] += factor * from[source + 2];
    }
}
