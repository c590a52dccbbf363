package dev.jceed.internal.fem.mesh;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A cell's geometry or its tangents at fixed reference points, as a sparse matrix over the cell's nodes. Nodes and
 * results are vectors of three entries in any dimension.
 */
final class GeometrySamples {
    private final int[][] columns;
    private final double[][] weights;

    private GeometrySamples(int rows, IntFunction<double[]> row) {
        columns = new int[rows][];
        weights = new double[rows][];
        for (int i = 0; i < rows; i++) {
            double[] dense = row.apply(i);
            columns[i] = IntStream.range(0, dense.length)
                    .filter(node -> dense[node] != 0)
                    .toArray();
            weights[i] =
                    IntStream.of(columns[i]).mapToDouble(node -> dense[node]).toArray();
        }
    }

    /** One vector for each point. */
    static GeometrySamples places(Shape shape, int order, List<double[]> points) {
        return new GeometrySamples(points.size(), point -> functions(shape, order, points.get(point)));
    }

    /** Three vectors for each point: the derivatives in each reference direction, and zeros past the shape's last. */
    static GeometrySamples tangents(Shape shape, int order, List<double[]> points) {
        return new GeometrySamples(
                3 * points.size(),
                row -> row % 3 < shape.dimension()
                        ? slopes(shape, order, points.get(row / 3), row % 3)
                        : new double[0]);
    }

    /** The reference coordinates of the nodes of an order. */
    static List<double[]> nodes(Shape shape, int order) {
        return IntStream.range(0, shape.nodeCount(order))
                .mapToObj(node -> IntStream.range(0, shape.dimension())
                        .mapToDouble(d -> shape.nodeCoordinate(order, node, d))
                        .toArray())
                .toList();
    }

    /** Each function is at most quadratic along an axis, so a central difference is exact. */
    private static double[] slopes(Shape shape, int order, double[] point, int direction) {
        double[] moved = point.clone();
        moved[direction] = point[direction] + 1;
        double[] slopes = functions(shape, order, moved);
        moved[direction] = point[direction] - 1;
        double[] behind = functions(shape, order, moved);
        for (int node = 0; node < slopes.length; node++) {
            slopes[node] = (slopes[node] - behind[node]) / 2;
        }
        return slopes;
    }

    /** The value of each node's shape function at a reference point. */
    static double[] functions(Shape shape, int order, double[] point) {
        double[] values = new double[shape.nodeCount(order)];
        for (int node = 0; node < values.length; node++) {
            values[node] = shape.isTensor() ? onCube(shape, order, node, point) : onSimplex(shape, order, node, point);
        }
        return values;
    }

    private static double onCube(Shape shape, int order, int node, double[] point) {
        double product = 1;
        for (int d = 0; d < point.length; d++) {
            double own = shape.nodeCoordinate(order, node, d);
            double x = point[d];
            product *= order == 1 ? (1 + own * x) / 2 : own == 0 ? 1 - x * x : x * (x + own) / 2;
        }
        return product;
    }

    private static double onSimplex(Shape shape, int order, int node, double[] point) {
        if (order == 1) {
            return barycentric(node, point);
        }
        int span = shape.span(node);
        double low = barycentric(Integer.numberOfTrailingZeros(span), point);
        double high = barycentric(Integer.numberOfTrailingZeros(Integer.highestOneBit(span)), point);
        return Integer.bitCount(span) == 1 ? low * (2 * low - 1) : 4 * low * high;
    }

    private static double barycentric(int vertex, double[] point) {
        return vertex > 0 ? point[vertex - 1] : 1 - point[0] - point[1] - (point.length > 2 ? point[2] : 0);
    }

    /** An array for the results. */
    double[] buffer() {
        return new double[3 * columns.length];
    }

    void apply(double[] nodes, double[] results) {
        for (int row = 0; row < columns.length; row++) {
            double x = 0;
            double y = 0;
            double z = 0;
            for (int i = 0; i < columns[row].length; i++) {
                int at = 3 * columns[row][i];
                double weight = weights[row][i];
                x += weight * nodes[at];
                y += weight * nodes[at + 1];
                z += weight * nodes[at + 2];
            }
            results[3 * row] = x;
            results[3 * row + 1] = y;
            results[3 * row + 2] = z;
        }
    }

    /** One entry of the cross product of the vectors that start at {@code a} and {@code b}. */
    static double cross(double[] vectors, int a, int b, int entry) {
        int next = (entry + 1) % 3;
        int last = (entry + 2) % 3;
        return vectors[a + next] * vectors[b + last] - vectors[a + last] * vectors[b + next];
    }

    /** The determinant of the three vectors that start at {@code at}. */
    static double determinant(double[] vectors, int at) {
        return vectors[at + 6] * cross(vectors, at, at + 3, 0)
                + vectors[at + 7] * cross(vectors, at, at + 3, 1)
                + vectors[at + 8] * cross(vectors, at, at + 3, 2);
    }

    static double length(double[] vectors, int at) {
        return Math.sqrt(
                vectors[at] * vectors[at] + vectors[at + 1] * vectors[at + 1] + vectors[at + 2] * vectors[at + 2]);
    }
}
