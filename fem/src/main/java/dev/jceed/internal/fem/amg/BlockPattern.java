package dev.jceed.internal.fem.amg;

import dev.jceed.internal.loop.CompressedRows;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loops;

/**
 * A block CSR sparsity pattern. Rows and columns count blocks, and each row's columns ascend. A method that takes no
 * {@link Loops} and reads a buffer is for the inside of a loop, or for a pattern on the host.
 *
 * <p>Values lie as {@code [row][row within a block][block of the row][column within a block]}. That is the order of scalar
 * CSR too, so they go into a {@code SparseMatrix} as they are.
 */
record BlockPattern(int height, int width, int columnCount, Ints starts, Ints columns) {
    private static final int MOST_VALUES = Integer.MAX_VALUE - 8;

    /** Returns the number of blocks, if their values fit one buffer. */
    static int checkSize(long blocks, int height, int width, int columnCount) {
        if (Math.max(blocks * height, columnCount) * width > MOST_VALUES) {
            throw new IllegalArgumentException("a matrix of algebraic multigrid would have " + blocks * height * width
                    + " values, and must have under 2^31");
        }
        return (int) blocks;
    }

    /** The same pattern in the place of some loops. */
    BlockPattern on(Loops loops) {
        return new BlockPattern(height, width, columnCount, loops.place(starts), loops.place(columns));
    }

    /** The pattern of the same values with blocks of one. */
    CompressedRows scalar(Loops loops) {
        return new CompressedRows(starts, columns).expanded(loops, height, width);
    }

    BlockPattern withBlocks(int newHeight, int newWidth) {
        return new BlockPattern(newHeight, newWidth, columnCount, starts, columns);
    }

    int rowCount() {
        return starts.length() - 1;
    }

    int blockCount() {
        return columns.length();
    }

    /** The number of values. */
    int size() {
        return blockCount() * height * width;
    }

    int start(int row) {
        return starts.get(row);
    }

    int end(int row) {
        return starts.get(row + 1);
    }

    int column(int block) {
        return columns.get(block);
    }

    /** The distance in the buffer from a value to the one below it in its block. */
    int stride(int row) {
        return (end(row) - start(row)) * width;
    }

    /** Where the first value of a block lies, given its row and its place in {@link #columns}. */
    int offset(int row, int block) {
        return (start(row) * (height - 1) + block) * width;
    }

    /** The place of a block in {@link #columns}, or -1. */
    int find(int row, int column) {
        int end = end(row);
        int block = columns.lowerBound(start(row), end, column);
        return block < end && column(block) == column ? block : -1;
    }

    /** Where the diagonal value of a scalar row of a square matrix lies, or -1. */
    int diagonalOffset(int entry) {
        int row = entry / height;
        int block = find(row, row);
        return block < 0 ? -1 : offset(row, block) + (entry - row * height) * (stride(row) + 1);
    }
}
