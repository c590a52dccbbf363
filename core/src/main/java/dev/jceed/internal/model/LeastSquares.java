package dev.jceed.internal.model;

import java.util.Optional;

/** Solves the small systems between one basis and another, by Givens rotations. */
public final class LeastSquares {
    /** A pivot this much smaller than the matrix's entries counts as zero. */
    private static final double SINGULAR = 1e-12;

    private LeastSquares() {}

    /** The X that brings A X nearest to B; empty if the columns of A are not independent. */
    public static Optional<Matrix> solve(Matrix a, Matrix b) {
        int unknowns = a.columns();
        int width = unknowns + b.columns();
        if (a.rows() < unknowns) {
            return Optional.empty();
        }
        double[][] rows = new double[a.rows()][width];
        for (int i = 0; i < rows.length; i++) {
            for (int j = 0; j < width; j++) {
                rows[i][j] = j < unknowns ? a.at(i, j) : b.at(i, j - unknowns);
            }
        }
        double least = SINGULAR * a.largest();
        for (int k = 0; k < unknowns; k++) {
            for (int i = k + 1; i < rows.length; i++) {
                eliminate(rows[k], rows[i], k);
            }
            if (!(Math.abs(rows[k][k]) > least)) {
                return Optional.empty();
            }
        }
        for (int k = unknowns - 1; k >= 0; k--) {
            for (int j = unknowns; j < width; j++) {
                for (int later = k + 1; later < unknowns; later++) {
                    rows[k][j] -= rows[k][later] * rows[later][j];
                }
                rows[k][j] /= rows[k][k];
            }
        }
        return Optional.of(new Matrix(unknowns, b.columns(), (row, column) -> rows[row][unknowns + column]));
    }

    /** Rotates two rows so that the second is zero in column k. */
    private static void eliminate(double[] pivot, double[] other, int k) {
        if (other[k] == 0) {
            return;
        }
        double length = StrictMath.hypot(pivot[k], other[k]);
        double cos = pivot[k] / length;
        double sin = other[k] / length;
        for (int j = k; j < pivot.length; j++) {
            double upper = cos * pivot[j] + sin * other[j];
            other[j] = cos * other[j] - sin * pivot[j];
            pivot[j] = upper;
        }
    }
}
