package dev.jceed.conformance;

import dev.jceed.Basis;
import dev.jceed.Eval;
import java.util.Arrays;

/**
 * A basis as whole-element matrices, with no sum factorisation. Those of a Lagrange tensor basis come from its nodes and
 * its points alone. Any other hands out its own, which {@link BasisTablesTest} holds against what it was made from.
 */
final class DenseBasis {
    private DenseBasis() {}

    /** The slots of each component. */
    static int directions(Basis basis, Eval eval) {
        return eval == Eval.NONE ? 1 : basis.size(eval);
    }

    /** As {@code [direction][point][node]}. */
    static double[][][] tabulate(Basis basis, Eval eval) {
        if (basis.toString().contains("Lagrange basis")) {
            return lagrange(basis, eval);
        }
        double[] flat = basis.table(eval);
        double[][][] table = new double[basis.size(eval)][basis.pointCount()][basis.nodeCount()];
        for (int row = 0; row < table.length * basis.pointCount(); row++) {
            double[] target = table[row / basis.pointCount()][row % basis.pointCount()];
            System.arraycopy(flat, row * target.length, target, 0, target.length);
        }
        return table;
    }

    private static double[][][] lagrange(Basis basis, Eval eval) {
        double[] nodes = basis.nodes1d();
        double[] points = basis.quadrature().points();
        int directions = eval == Eval.GRAD ? basis.dimension() : 1;
        double[][][] table = new double[directions][basis.pointCount()][basis.nodeCount()];
        for (int direction = 0; direction < directions; direction++) {
            for (int q = 0; q < basis.pointCount(); q++) {
                for (int n = 0; n < basis.nodeCount(); n++) {
                    double product = 1;
                    for (int d = 0; d < basis.dimension(); d++) {
                        Dual factor = cardinal(nodes, digit(n, d, nodes.length), points[digit(q, d, points.length)]);
                        product *= eval == Eval.GRAD && d == direction ? factor.slope : factor.value;
                    }
                    table[direction][q][n] = product;
                }
            }
        }
        return table;
    }

    /** One node's function at any point, or for a gradient its derivative in one direction. */
    static double at(Basis basis, Eval eval, int direction, int node, double[] x) {
        double[] nodes = basis.nodes1d();
        double product = 1;
        for (int d = 0; d < x.length; d++) {
            Dual factor = cardinal(nodes, digit(node, d, nodes.length), x[d]);
            product *= eval == Eval.GRAD && d == direction ? factor.slope : factor.value;
        }
        return product;
    }

    /** All the points of a tensor basis, as {@code [direction][point]}. */
    static double[] points(Basis basis) {
        double[] line = basis.quadrature().points();
        double[] points = new double[basis.dimension() * basis.pointCount()];
        Arrays.setAll(points, i -> line[digit(i % basis.pointCount(), i / basis.pointCount(), line.length)]);
        return points;
    }

    static double weight(Basis basis, int point) {
        double[] weights = basis.quadrature().weights();
        if (!basis.isTensor()) {
            return weights[point];
        }
        double product = 1;
        for (int d = 0; d < basis.dimension(); d++) {
            product *= weights[digit(point, d, weights.length)];
        }
        return product;
    }

    /** The place along one direction of an entry of a cube, x fastest. */
    static int digit(int index, int direction, int side) {
        return index / (int) Math.pow(side, direction) % side;
    }

    private record Dual(double value, double slope) {}

    /** The polynomial that is 1 at one node and 0 at the others, with its slope by the product rule. */
    private static Dual cardinal(double[] nodes, int node, double x) {
        double value = 1;
        double slope = 0;
        double atNode = 1;
        for (int other = 0; other < nodes.length; other++) {
            if (other != node) {
                slope = slope * (x - nodes[other]) + value;
                value *= x - nodes[other];
                atNode *= nodes[node] - nodes[other];
            }
        }
        return new Dual(value / atNode, slope / atNode);
    }
}
