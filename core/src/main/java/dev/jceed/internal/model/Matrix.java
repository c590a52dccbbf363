package dev.jceed.internal.model;

import java.util.Arrays;

/** A small, dense, immutable matrix. */
public final class Matrix {
    /** Gives the entries of a new matrix. */
    public interface Entries {
        double at(int row, int column);
    }

    private final int rows;
    private final int columns;
    private final double[] values;

    public Matrix(int rows, int columns, Entries entries) {
        this.rows = rows;
        this.columns = columns;
        values = new double[Math.multiplyExact(rows, columns)];
        Arrays.setAll(values, i -> entries.at(i / columns, i % columns));
    }

    public static Matrix identity(int size) {
        return new Matrix(size, size, (row, column) -> row == column ? 1 : 0);
    }

    public double[] row(int row) {
        return Arrays.copyOfRange(values, row * columns, (row + 1) * columns);
    }

    public int rows() {
        return rows;
    }

    public int columns() {
        return columns;
    }

    public double at(int row, int column) {
        return values[row * columns + column];
    }

    /** The entries, as {@code [row][column]}. */
    public double[] toArray() {
        return values.clone();
    }

    public Matrix transpose() {
        return new Matrix(columns, rows, (row, column) -> at(column, row));
    }

    public Matrix times(Matrix right) {
        return new Matrix(rows, right.columns, (row, column) -> {
            double sum = 0;
            for (int k = 0; k < columns; k++) {
                sum += at(row, k) * right.at(k, column);
            }
            return sum;
        });
    }

    /** The largest magnitude of an entry, or NaN if there is one. */
    public double largest() {
        return Arrays.stream(values).map(Math::abs).max().orElse(0);
    }

    public boolean isIdentity() {
        for (int i = 0; i < values.length; i++) {
            if (values[i] != (i / columns == i % columns ? 1 : 0)) {
                return false;
            }
        }
        return rows == columns;
    }

    /** Whether reversing the order of both rows and columns multiplies the matrix by {@code sign}, to rounding. */
    public boolean isCentrosymmetric(int sign) {
        double tolerance = 16 * Math.ulp(largest());
        for (int i = 0; i < values.length; i++) {
            if (!(Math.abs(values[values.length - 1 - i] - sign * values[i]) <= tolerance)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Matrix that && rows == that.rows && Arrays.equals(values, that.values);
    }

    @Override
    public int hashCode() {
        return 31 * rows + Arrays.hashCode(values);
    }
}
