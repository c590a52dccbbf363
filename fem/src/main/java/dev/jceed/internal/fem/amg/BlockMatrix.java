package dev.jceed.internal.fem.amg;

import dev.jceed.CompressedPattern;

/** A sparse matrix of dense blocks. A product or a transpose is given its pattern, which serves many sets of values. */
public final class BlockMatrix {
    final BlockPattern pattern;
    final double[] values;

    /** Zeros. */
    BlockMatrix(BlockPattern pattern) {
        this.pattern = pattern;
        values = new double[pattern.size()];
    }

    /** The number of rows, not of blocks. */
    public int length() {
        return pattern.rowCount() * pattern.height;
    }

    /** The pattern of {@link #values}. */
    public CompressedPattern plainPattern() {
        return pattern.plain();
    }

    /** Not a copy. */
    public double[] values() {
        return values;
    }

    /** Of a square matrix. */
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

    BlockMatrix transpose(BlockPattern flipped) {
        BlockMatrix result = new BlockMatrix(flipped);
        Chunks.forEach(flipped.rowCount(), (from, to) -> {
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
        return result;
    }

    BlockMatrix times(BlockMatrix right, BlockPattern product) {
        BlockMatrix result = new BlockMatrix(product);
        Chunks.forEach(product.rowCount(), (from, to) -> {
            int[] offsets = new int[product.columnCount];
            for (int row = from; row < to; row++) {
                product.locate(row, offsets);
                for (int k = pattern.starts[row]; k < pattern.starts[row + 1]; k++) {
                    result.addProduct(row, offsets, this, k, right);
                }
            }
        });
        return result;
    }

    /** Adds to a row the product of one block of the left matrix's row with the right matrix's row that it meets. */
    private void addProduct(int row, int[] offsets, BlockMatrix left, int block, BlockMatrix right) {
        int middle = left.pattern.columns[block];
        int first = right.pattern.starts[middle];
        int end = right.pattern.starts[middle + 1];
        int[] columns = right.pattern.columns;
        int width = pattern.width;
        for (int r = 0; r < pattern.height; r++) {
            int factors = left.pattern.offset(row, block) + r * left.pattern.stride(row);
            int down = r * pattern.stride(row);
            int source = right.pattern.offset(middle, first);
            for (int m = 0; m < left.pattern.width; m++) {
                double factor = left.values[factors + m];
                for (int l = first; l < end; l++, source += width) {
                    addScaled(offsets[columns[l]] + down, factor, right.values, source, width);
                }
            }
        }
    }

    /** Adds a multiple of a block's row. Threes are written out, as the JIT's loops are slow to start. */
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
