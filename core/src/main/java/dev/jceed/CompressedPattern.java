package dev.jceed;

import dev.jceed.internal.assembly.SparsityPattern;
import dev.jceed.internal.loop.CompressedRows;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.model.Checks;
import java.nio.IntBuffer;

/**
 * The pattern of a sparse matrix as compressed rows, from 0. Each row's columns are distinct and ascend.
 *
 * <p>A large one from an {@link Assembly} on a GPU stays there, and comes to the host when {@link #rowStarts} or {@link
 * #columns} is first called. It stays usable after its operator and its {@code Ceed} have closed.
 */
public final class CompressedPattern {
    final SparsityPattern rows;

    CompressedPattern(SparsityPattern rows) {
        this.rows = rows;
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
        CompressedRows copy = new CompressedRows(Ints.of(rowStarts.clone()), Ints.of(columns.clone()));
        check(copy.starts().toArray(), copy.columns().toArray(), columnCount);
        return new CompressedPattern(new SparsityPattern(copy, columnCount));
    }

    private static void check(int[] rowStarts, int[] columns, int columnCount) {
        int rowCount = rowStarts.length - 1;
        if (rowCount < 0 || rowStarts[0] != 0 || rowStarts[rowCount] != columns.length) {
            throw new IllegalArgumentException(
                    "the starts of the rows must run from 0 to the number of values, " + columns.length);
        }
        for (int row = 0; row < rowCount; row++) {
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
        return rows.rowCount();
    }

    /** The length of the input vector. */
    public int columnCount() {
        return rows.columnCount();
    }

    /** The number of values. */
    public int size() {
        return rows.size();
    }

    /** A read-only buffer of where each row's values start, and then the end. */
    public IntBuffer rowStarts() {
        return IntBuffer.wrap(rows.onHost().starts().toArray()).asReadOnlyBuffer();
    }

    /** A read-only buffer of each value's column. */
    public IntBuffer columns() {
        return IntBuffer.wrap(rows.onHost().columns().toArray()).asReadOnlyBuffer();
    }

    @Override
    public String toString() {
        return "compressed rows of a " + rowCount() + " x " + columnCount() + " matrix with " + size() + " values";
    }
}
