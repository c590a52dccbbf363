package dev.jceed;

import dev.jceed.internal.model.Checks;
import java.nio.IntBuffer;

/** The pattern of a sparse matrix as compressed rows, from 0. Each row's columns are distinct and ascend. */
public final class CompressedPattern {
    final int[] rowStarts;
    final int[] columns;
    private final int columnCount;

    CompressedPattern(int[] rowStarts, int[] columns, int columnCount) {
        this.rowStarts = rowStarts;
        this.columns = columns;
        this.columnCount = columnCount;
    }

    /**
     * A pattern from copies of the arrays.
     *
     * @param rowStarts where each row starts in {@code columns}, and then the end
     * @throws IllegalArgumentException unless the starts run from 0 to that end without falling, and each row's
     *     columns ascend and are below {@code columnCount}
     */
    public static CompressedPattern of(int[] rowStarts, int[] columns, int columnCount) {
        Checks.range("the number of columns", columnCount, 0, Integer.MAX_VALUE);
        CompressedPattern pattern = new CompressedPattern(rowStarts.clone(), columns.clone(), columnCount);
        pattern.check();
        return pattern;
    }

    private void check() {
        if (rowStarts.length == 0 || rowStarts[0] != 0 || rowStarts[rowCount()] != columns.length) {
            throw new IllegalArgumentException(
                    "the starts of the rows must run from 0 to the number of values, " + columns.length);
        }
        for (int row = 0; row < rowCount(); row++) {
            int end = rowStarts[row + 1];
            if (end < rowStarts[row] || end > columns.length) {
                throw new IllegalArgumentException("row " + row + " runs from " + rowStarts[row] + " to " + end
                        + ", among " + columns.length + " values");
            }
            for (int k = rowStarts[row], last = -1; k < end; last = columns[k++]) {
                if (columns[k] <= last || columns[k] >= columnCount) {
                    throw new IllegalArgumentException("the columns of row " + row + " must ascend from 0 to below "
                            + columnCount + ", but one is " + columns[k] + (last < 0 ? "" : ", after " + last));
                }
            }
        }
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
