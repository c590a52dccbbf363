package dev.jceed.conformance;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.Restriction;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;

/** A basis with a restriction that has random sign flips, and its gather and scatter by their definition. */
record FlippedSpace(Basis basis, Layout layout, BitSet flips, Restriction restriction) {
    /** Some nodes are shared, some are unused, and some come twice in one element. */
    static FlippedSpace random(Random random, Basis basis, int elements, int components, int nodeCount) {
        int nodes = basis.nodeCount();
        int[] numbers = random.ints((long) elements * nodes, 0, nodeCount).toArray();
        Layout layout = Layout.interleaved(nodes, components, nodeCount, numbers);
        BitSet flips = new BitSet();
        boolean[] flags = new boolean[numbers.length];
        for (int i = 0; i < flags.length; i++) {
            flags[i] = random.nextBoolean();
            flips.set(i, flags[i]);
        }
        return new FlippedSpace(basis, layout, flips, layout.restriction().oriented(flags));
    }

    /** What an operator makes of some values, in a vector that held others before. */
    static double[] apply(Ceed ceed, Operator operator, double[] input, int outputLength) {
        try (CeedVector u = ceed.vector(input);
                CeedVector v = ceed.vector(Entries.filled(outputLength, 7))) {
            operator.apply(u, v);
            return v.toArray();
        }
    }

    int sign(int element, int node) {
        return flips.get(element * layout.nodes() + node) ? -1 : 1;
    }

    int position(int element, int node, int component) {
        return layout.positions().of(element, node, component);
    }

    /** Adds an element's matrix, as {@code [own node][other's node]}, to each component's part of a whole matrix. */
    void addTo(double[][] whole, int element, double[][] matrix, FlippedSpace columns) {
        for (int m = 0; m < matrix.length; m++) {
            for (int n = 0; n < matrix[m].length; n++) {
                for (int c = 0; c < layout.components(); c++) {
                    whole[position(element, m, c)][columns.position(element, n, c)] +=
                            sign(element, m) * matrix[m][n] * columns.sign(element, n);
                }
            }
        }
    }

    static double[] times(double[][] matrix, double[] x) {
        double[] y = new double[matrix.length];
        Arrays.setAll(y, row -> Numbers.dot(matrix[row], x));
        return y;
    }
}
