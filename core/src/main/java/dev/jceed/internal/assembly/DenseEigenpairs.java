package dev.jceed.internal.assembly;

import dev.jceed.internal.model.Matrix;
import java.util.Arrays;
import java.util.Optional;

/**
 * The eigenvalues of a small symmetric problem, in no set order.
 *
 * @param vectors one in each column
 */
@SuppressWarnings("ArrayRecordComponent") // a carrier that is never compared
public record DenseEigenpairs(double[] values, Matrix vectors) {
    private static final int MOST_SWEEPS = 50;
    private static final double SINGULAR = 1e-13;

    /** By Jacobi rotations. The vectors are orthonormal. */
    public static DenseEigenpairs of(Matrix symmetric) {
        int size = symmetric.rows();
        double[][] a = new double[size][];
        double[][] transposed = new double[size][];
        Arrays.setAll(a, symmetric::row);
        Arrays.setAll(transposed, Matrix.identity(size)::row);
        double negligible = 0x1p-60 * symmetric.largest();
        boolean rotated = true;
        for (int sweep = 0; rotated && sweep < MOST_SWEEPS; sweep++) {
            rotated = false;
            for (int p = 0; p < size; p++) {
                for (int q = p + 1; q < size; q++) {
                    if (Math.abs(a[p][q]) > negligible) {
                        rotate(a, transposed, p, q);
                        rotated = true;
                    }
                }
            }
        }
        double[] values = new double[size];
        Arrays.setAll(values, i -> a[i][i]);
        return new DenseEigenpairs(values, new Matrix(size, size, (row, column) -> transposed[column][row]));
    }

    /** Solves K x = value M x, with X^T M X = I. Empty unless M is positive definite. */
    public static Optional<DenseEigenpairs> of(Matrix stiffness, Matrix mass) {
        DenseEigenpairs ofMass = of(mass);
        if (!Arrays.stream(ofMass.values).allMatch(value -> value > SINGULAR * mass.largest())) {
            return Optional.empty();
        }
        Matrix scaled = new Matrix(
                mass.rows(),
                mass.rows(),
                (row, column) -> ofMass.vectors.at(row, column) / Math.sqrt(ofMass.values[column]));
        DenseEigenpairs reduced = of(scaled.transpose().times(stiffness).times(scaled));
        return Optional.of(new DenseEigenpairs(reduced.values, scaled.times(reduced.vectors)));
    }

    /** Turns the plane of p and q by the smaller angle that makes their entry zero. */
    private static void rotate(double[][] a, double[][] vectors, int p, int q) {
        double angle = StrictMath.atan(2 * a[p][q] / (a[p][p] - a[q][q])) / 2;
        double cos = StrictMath.cos(angle);
        double sin = StrictMath.sin(angle);
        turn(a[p], a[q], cos, sin);
        turn(vectors[p], vectors[q], cos, sin);
        for (double[] row : a) {
            double first = cos * row[p] + sin * row[q];
            row[q] = cos * row[q] - sin * row[p];
            row[p] = first;
        }
        a[p][q] = 0;
        a[q][p] = 0;
    }

    private static void turn(double[] first, double[] second, double cos, double sin) {
        for (int i = 0; i < first.length; i++) {
            double turned = cos * first[i] + sin * second[i];
            second[i] = cos * second[i] - sin * first[i];
            first[i] = turned;
        }
    }
}
