package dev.jceed.internal.model;

import java.util.Optional;

/** Polynomials on [-1, 1] as Chebyshev series, in which they can be evaluated stably at any point. */
public final class Chebyshev {
    private Chebyshev() {}

    /**
     * The polynomials that take these values, {@code [point][function]}, as {@code [function][degree]}. Empty if the
     * points are not distinct.
     */
    public static Optional<Matrix> through(double[] points, Matrix values) {
        Matrix terms = new Matrix(points.length, points.length, (point, degree) -> term(degree, points[point]));
        return LeastSquares.solve(terms, values).map(Matrix::transpose);
    }

    private static double term(int degree, double x) {
        double lower = x;
        double value = 1;
        for (int k = 0; k < degree; k++) {
            double higher = 2 * x * value - lower;
            lower = value;
            value = higher;
        }
        return value;
    }
}
