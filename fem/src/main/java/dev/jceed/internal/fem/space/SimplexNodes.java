package dev.jceed.internal.fem.space;

import dev.jceed.Quadrature;
import java.util.Arrays;

/**
 * The recursive nodes of T. Isaac (SIAM J. Sci. Comput. 42, 2020). They have every symmetry of the simplex, and those on a
 * face are the face's own, down to the Gauss-Lobatto points on an edge.
 */
final class SimplexNodes {
    private SimplexNodes() {}

    /** The reference coordinates, as {@code [direction][node]}, of a lattice that is given as {@code [node][direction]}. */
    static double[] of(int[][] steps, int degree) {
        int dimension = steps[0].length;
        double[][] lobatto = new double[degree + 1][];
        for (int n = 1; n <= degree; n++) {
            lobatto[n] = Quadrature.gaussLobatto(n + 1).points();
        }
        double[] nodes = new double[dimension * steps.length];
        for (int node = 0; node < steps.length; node++) {
            int[] index = Arrays.copyOf(steps[node], dimension + 1);
            index[dimension] = degree - Arrays.stream(steps[node]).sum();
            double[] barycentric = place(index, lobatto);
            for (int d = 0; d < dimension; d++) {
                nodes[d * steps.length + node] = barycentric[d];
            }
        }
        return nodes;
    }

    /** A weighted mean of the node's projections on the facets. A vertex with index 0 has no part in it. */
    private static double[] place(int[] index, double[][] lobatto) {
        int degree = Arrays.stream(index).sum();
        if (Arrays.stream(index).anyMatch(entry -> entry == degree)) {
            return Arrays.stream(index)
                    .mapToDouble(entry -> entry == degree ? 1 : 0)
                    .toArray();
        }
        double[] sum = new double[index.length];
        double total = 0;
        for (int vertex = 0; vertex < index.length; vertex++) {
            if (index[vertex] > 0) {
                int[] facet = index.clone();
                facet[vertex] = 0;
                double weight = 1 + lobatto[degree][degree - index[vertex]];
                double[] projection = place(facet, lobatto);
                Arrays.setAll(sum, i -> sum[i] + weight * projection[i]);
                total += weight;
            }
        }
        double scale = 1 / total;
        return Arrays.stream(sum).map(entry -> entry * scale).toArray();
    }
}
