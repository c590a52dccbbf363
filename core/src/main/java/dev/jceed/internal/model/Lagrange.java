package dev.jceed.internal.model;

/** Tabulates the Lagrange polynomials through distinct nodes on a line, as {@code [point][node]}. */
public final class Lagrange {
    private Lagrange() {}

    public static Matrix values(double[] nodes, double[] points) {
        return new Matrix(points.length, nodes.length, (point, node) -> product(nodes, node, node, points[point]));
    }

    public static Matrix derivatives(double[] nodes, double[] points) {
        return new Matrix(points.length, nodes.length, (point, node) -> {
            double sum = 0;
            for (int other = 0; other < nodes.length; other++) {
                if (other != node) {
                    sum += product(nodes, node, other, points[point]) / (nodes[node] - nodes[other]);
                }
            }
            return sum;
        });
    }

    /** The polynomial of {@code node} at {@code x}, less the factor of the node {@code omitted}. */
    private static double product(double[] nodes, int node, int omitted, double x) {
        double product = 1;
        for (int other = 0; other < nodes.length; other++) {
            if (other != node && other != omitted) {
                product *= (x - nodes[other]) / (nodes[node] - nodes[other]);
            }
        }
        return product;
    }
}
