package dev.jceed.internal.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Quadrature and equispaced Lagrange polynomials on the unit triangle and tetrahedron, whose vertices are the origin and
 * the unit vectors. Every method throws {@link IllegalArgumentException} for a dimension other than 2 or 3, or a degree
 * outside 0 to {@value #MAX_DEGREE}.
 */
public final class Simplex {
    public static final int MAX_DEGREE = 20;

    private static final int NO_DERIVATIVE = -1;

    private Simplex() {}

    /** A rule that is exact to the given total degree, with positive weights and no point on the boundary. */
    public static Rule cubature(int dimension, int degree) {
        check(dimension, degree);
        return SymmetricRules.find(dimension, degree).orElseGet(() -> CollapsedRule.of(dimension, degree));
    }

    /** The lattice as {@code [direction][node]}, with x fastest, then y, then z. Degree 0 has the centroid alone. */
    public static double[][] nodes(int dimension, int degree) {
        List<int[]> lattice = lattice(dimension, degree);
        double[][] nodes = new double[dimension][];
        Arrays.setAll(
                nodes,
                d -> lattice.stream()
                        .mapToDouble(node -> degree == 0 ? 1.0 / (dimension + 1) : (double) node[d] / degree)
                        .toArray());
        return nodes;
    }

    /** Each node's polynomial, as {@code [point][node]}, at points given as {@code [direction][point]}. */
    public static Matrix values(int dimension, int degree, double[][] coordinates) {
        List<int[]> lattice = lattice(dimension, degree);
        List<Factors> points = factors(dimension, degree, coordinates);
        return new Matrix(
                points.size(),
                lattice.size(),
                (point, node) -> points.get(point).product(lattice.get(node), NO_DERIVATIVE));
    }

    /** The derivatives of {@link #values}, as {@code [direction * points + point][node]}. */
    public static Matrix gradients(int dimension, int degree, double[][] coordinates) {
        List<int[]> lattice = lattice(dimension, degree);
        List<Factors> points = factors(dimension, degree, coordinates);
        return new Matrix(Math.multiplyExact(dimension, points.size()), lattice.size(), (row, column) -> {
            Factors point = points.get(row % points.size());
            int[] node = lattice.get(column);
            // A step in any direction lowers the origin's barycentric coordinate by as much.
            return point.product(node, row / points.size()) - point.product(node, dimension);
        });
    }

    /** Each node's barycentric coordinates times the degree: one for each direction, and last the origin's. */
    private static List<int[]> lattice(int dimension, int degree) {
        check(dimension, degree);
        List<int[]> nodes = new ArrayList<>();
        for (int z = 0; z <= (dimension == 3 ? degree : 0); z++) {
            for (int y = 0; y + z <= degree; y++) {
                for (int x = 0; x + y + z <= degree; x++) {
                    int rest = degree - x - y - z;
                    nodes.add(dimension == 3 ? new int[] {x, y, z, rest} : new int[] {x, y, rest});
                }
            }
        }
        return nodes;
    }

    private static List<Factors> factors(int dimension, int degree, double[][] coordinates) {
        if (coordinates.length != dimension
                || Arrays.stream(coordinates).anyMatch(row -> row.length != coordinates[0].length)) {
            throw new IllegalArgumentException(
                    "The coordinates must be " + dimension + " arrays of one length, not arrays of the lengths "
                            + Arrays.stream(coordinates).map(row -> row.length).toList());
        }
        List<Factors> points = new ArrayList<>();
        for (int point = 0; point < coordinates[0].length; point++) {
            double[] barycentric = new double[dimension + 1];
            barycentric[dimension] = 1;
            for (int d = 0; d < dimension; d++) {
                barycentric[d] = coordinates[d][point];
                barycentric[dimension] -= barycentric[d];
            }
            points.add(new Factors(degree, barycentric));
        }
        return points;
    }

    private static void check(int dimension, int degree) {
        if (dimension != 2 && dimension != 3) {
            throw new IllegalArgumentException("A simplex's dimension must be 2 or 3, not " + dimension);
        }
        if (degree < 0 || degree > MAX_DEGREE) {
            throw new IllegalArgumentException(
                    "The degree on a simplex must be from 0 to " + MAX_DEGREE + ", not " + degree);
        }
    }

    /**
     * A node's polynomial has one factor for each barycentric coordinate t. The factor of index i is 1 at t = i / degree
     * and 0 on the lattice planes below. These are all the factors at one point, as {@code [coordinate][index]}.
     */
    private static final class Factors {
        private final double[][] values;
        private final double[][] slopes;

        Factors(int degree, double[] barycentric) {
            values = new double[barycentric.length][degree + 1];
            slopes = new double[barycentric.length][degree + 1];
            for (int k = 0; k < barycentric.length; k++) {
                values[k][0] = 1;
                for (int i = 0; i < degree; i++) {
                    double height = degree * barycentric[k] - i;
                    values[k][i + 1] = values[k][i] * height / (i + 1);
                    slopes[k][i + 1] = (slopes[k][i] * height + values[k][i] * degree) / (i + 1);
                }
            }
        }

        /** The node's polynomial, differentiated by the barycentric coordinate {@code derivative} if there is one. */
        double product(int[] node, int derivative) {
            double product = 1;
            for (int k = 0; k < node.length; k++) {
                product *= k == derivative ? slopes[k][node[k]] : values[k][node[k]];
            }
            return product;
        }
    }
}
