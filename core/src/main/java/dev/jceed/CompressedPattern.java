package dev.jceed;

import java.nio.IntBuffer;

/** The pattern of a sparse matrix as compressed rows, from 0. Each row's columns are distinct and ascend. */
public final class CompressedPattern {
    private final int[] rowStarts;
    private final int[] columns;
    private final int columnCount;

    CompressedPattern(int[] rowStarts, int[] columns, int columnCount) {
        this.rowStarts = rowStarts;
        this.columns = columns;
        this.columnCount = columnCount;
    }

    /** The length of the output vector. */
    public int rowCount() {
        return rowStarts.length - 1;
    }

    /** The length of the input vector. */
    public int columnCount() {
        return columnCount;
    }

    /** The number of values. */
    public int size() {
        return columns.length;
    }

    /** A read-only buffer of where each row's values start, and then the end. */
    public IntBuffer rowStarts() {
        return IntBuffer.wrap(rowStarts).asReadOnlyBuffer();
    }

    /** A read-only buffer of each value's column. */
    public IntBuffer columns() {
        return IntBuffer.wrap(columns).asReadOnlyBuffer();
    }

    @Override
    public String toString() {
        return "compressed rows of a " + rowCount() + " x " + columnCount + " matrix with " + size() + " values";
    }
}
