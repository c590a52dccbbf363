package dev.jceed.internal.fem.space;

/**
 * The Jacobian of the map from a reference cell or facet into space, at one point. Kernels run this class too, so it keeps
 * to the Java that physics may use.
 */
public final class MappingJacobian {
    /** The Jacobian determinant: the ratio of physical to reference volume, area or length. */
    public final double measure;

    /** The derivative of reference direction r by coordinate d, as {@code [r][d]}; on a facet, along the facet. */
    public final double[] inverse;

    /** A facet's unit normal; zero in a cell. */
    public final double[] normal;

    /** The tangents hold the derivative of coordinate d by reference direction r, as {@code [r][d]}. */
    public MappingJacobian(int dimension, double[] tangents) {
        double[] square = new double[dimension * dimension];
        System.arraycopy(tangents, 0, square, 0, tangents.length);
        normal = new double[dimension];
        measure = determinant(dimension, square, tangents.length < square.length, normal);
        inverse = new double[tangents.length];
        invert(dimension, square, measure, inverse);
    }

    /** A facet gets its unit normal for the last tangent, which makes it a cell of unit thickness. */
    static double determinant(int dimension, double[] square, boolean isFacet, double[] normal) {
        int last = dimension - 1;
        if (isFacet) {
            double squares = -0.0;
            for (int d = 0; d < dimension; d++) {
                normal[d] = cofactor(square, dimension, last, d);
                squares += normal[d] * normal[d];
            }
            double scale = 1 / Math.sqrt(squares);
            for (int d = 0; d < dimension; d++) {
                square[last * dimension + d] = scale * normal[d];
                normal[d] *= dimension == 2 ? -scale : scale;
            }
        }
        double determinant = -0.0;
        for (int d = 0; d < dimension; d++) {
            determinant += square[d] * cofactor(square, dimension, 0, d);
        }
        return determinant;
    }

    /** Fills as many rows of the inverse as the array has room for. */
    static void invert(int dimension, double[] square, double determinant, double[] inverse) {
        double reciprocal = 1 / determinant;
        for (int r = 0; r * dimension < inverse.length; r++) {
            for (int d = 0; d < dimension; d++) {
                inverse[r * dimension + d] = reciprocal * cofactor(square, dimension, r, d);
            }
        }
    }

    private static double cofactor(double[] a, int dimension, int row, int column) {
        if (dimension == 2) {
            double opposite = a[3 - 2 * row - column];
            return row == column ? opposite : -opposite;
        }
        int up = (row + 1) % 3 * 3;
        int down = (row + 2) % 3 * 3;
        int left = (column + 1) % 3;
        int right = (column + 2) % 3;
        return a[up + left] * a[down + right] - a[up + right] * a[down + left];
    }
}
