package dev.jceed.fem;

import dev.jceed.CompressedPattern;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.ejml.data.DMatrix3x3;
import org.ejml.dense.fixed.CommonOps_DDF3;

/** Diffusion or elasticity on a mapped box of trilinear cells, assembled with none of the product's code. */
final class GridMatrix {
    private static final double LAMBDA = 1.5;

    final int length;
    final CompressedPattern pattern;
    final double[] values;

    /** As {@code [node][direction]}. */
    final double[] coordinates;

    private final int side;
    private final int components;
    private final int[] starts;
    private final int[] columns;

    /** One component is diffusion, and three are elasticity. The map and the stiffness take a point of the unit cube. */
    GridMatrix(int cells, int components, UnaryOperator<double[]> map, ToDoubleFunction<double[]> stiffness) {
        this.components = components;
        side = cells + 1;
        int nodes = side * side * side;
        length = nodes * components;
        coordinates = IntStream.range(0, nodes)
                .mapToObj(node -> map.apply(point(node, 0)))
                .flatMapToDouble(Arrays::stream)
                .toArray();
        int[][] rows = IntStream.range(0, length).mapToObj(this::columnsOf).toArray(int[][]::new);
        starts = new int[length + 1];
        for (int i = 0; i < length; i++) {
            starts[i + 1] = starts[i] + rows[i].length;
        }
        columns = Arrays.stream(rows).flatMapToInt(IntStream::of).toArray();
        pattern = CompressedPattern.of(starts, columns, length);
        values = new double[columns.length];
        for (int node = 0; node < nodes; node++) {
            if (index(node, 0) < cells && index(node, 1) < cells && index(node, 2) < cells) {
                addCell(node, stiffness.applyAsDouble(point(node, 0.5)));
            }
        }
    }

    static double[] warp(double[] p) {
        double bump = 0.08 * Math.sin(Math.PI * p[0]) * Math.sin(2 * Math.PI * p[1]) * Math.sin(Math.PI * p[2]);
        return new double[] {p[0] + bump, p[1] - 0.5 * bump + 0.1 * p[0], p[2] + 0.7 * bump};
    }

    private int index(int node, int direction) {
        return node / (direction == 0 ? 1 : direction == 1 ? side : side * side) % side;
    }

    private double[] point(int node, double shift) {
        return IntStream.range(0, 3)
                .mapToDouble(d -> (index(node, d) + shift) / (side - 1))
                .toArray();
    }

    private int[] columnsOf(int row) {
        int node = row / components;
        int[] found = new int[27 * components];
        int count = 0;
        for (int k = 0; k < found.length; k++) {
            int x = index(node, 0) + k / components % 3 - 1;
            int y = index(node, 1) + k / components / 3 % 3 - 1;
            int z = index(node, 2) + k / components / 9 - 1;
            if (Math.min(x, Math.min(y, z)) >= 0 && Math.max(x, Math.max(y, z)) < side) {
                found[count++] = (x + side * (y + side * z)) * components + k % components;
            }
        }
        return Arrays.copyOf(found, count);
    }

    /** The entries of the nodes with an index of 0 in a direction. */
    int[] face(int direction) {
        return IntStream.range(0, length)
                .filter(i -> index(i / components, direction) == 0)
                .toArray();
    }

    private void addCell(int first, double stiffness) {
        int[] nodes = new int[8];
        Arrays.setAll(nodes, a -> first + (a & 1) + side * ((a >> 1 & 1) + side * (a >> 2)));
        double[][][] gradients = new double[8][8][3];
        double[] weights = new double[8];
        Arrays.setAll(weights, q -> stiffness * gradientsAt(q, nodes, gradients[q]) / 8);
        for (int a = 0; a < 8 * components; a++) {
            int i = a % components;
            int row = nodes[a / components] * components + i;
            for (int b = 0; b < 8 * components; b++) {
                int j = b % components;
                double sum = 0;
                for (int q = 0; q < 8; q++) {
                    double[] u = gradients[q][a / components];
                    double[] v = gradients[q][b / components];
                    double diffusion = i == j ? u[0] * v[0] + u[1] * v[1] + u[2] * v[2] : 0;
                    sum += weights[q] * (diffusion + (components == 1 ? 0 : u[j] * v[i] + LAMBDA * u[i] * v[j]));
                }
                int column = nodes[b / components] * components + j;
                values[Arrays.binarySearch(columns, starts[row], starts[row + 1], column)] += sum;
            }
        }
    }

    /** Gives the determinant at a Gauss point. */
    private double gradientsAt(int q, int[] nodes, double[][] gradients) {
        double[][] reference = new double[8][3];
        DMatrix3x3 jacobian = new DMatrix3x3();
        for (int a = 0; a < 8; a++) {
            for (int d = 0; d < 3; d++) {
                reference[a][d] = 2 * (a >> d & 1) - 1;
                for (int other = 1; other < 3; other++) {
                    reference[a][d] *= 0.5 + (((a ^ q) >> (d + other) % 3 & 1) == 0 ? 0.5 : -0.5) / Math.sqrt(3);
                }
                for (int e = 0; e < 3; e++) {
                    jacobian.set(d, e, jacobian.get(d, e) + reference[a][d] * coordinates[3 * nodes[a] + e]);
                }
            }
        }
        DMatrix3x3 inverse = new DMatrix3x3();
        CommonOps_DDF3.invert(jacobian, inverse);
        for (int a = 0; a < 8; a++) {
            for (int k = 0; k < 9; k++) {
                gradients[a][k / 3] += inverse.get(k / 3, k % 3) * reference[a][k % 3];
            }
        }
        return CommonOps_DDF3.det(jacobian);
    }

    /** The product, with zeros in the fixed rows. */
    double[] times(double[] x, int[] fixed) {
        double[] product = new double[length];
        for (int row = 0; row < length; row++) {
            for (int k = starts[row]; k < starts[row + 1]; k++) {
                product[row] += values[k] * x[columns[k]];
            }
        }
        IntStream.of(fixed).forEach(entry -> product[entry] = 0);
        return product;
    }
}
