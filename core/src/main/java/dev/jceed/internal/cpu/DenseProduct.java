package dev.jceed.internal.cpu;

import dev.jceed.internal.model.Matrix;

/** A basis that is one matrix, {@code [part][point][node]}. */
record DenseProduct(Matrix table, int count) implements ElementBasis {
    @Override
    public void toPoints(int part, double[] nodes, double[] points) {
        for (int point = 0; point < count; point++) {
            for (int node = 0; node < nodes.length; node++) {
                points[point] += table.at(part * count + point, node) * nodes[node];
            }
        }
    }

    @Override
    public void toNodes(int part, double[] points, double[] nodes) {
        for (int point = 0; point < count; point++) {
            for (int node = 0; node < nodes.length; node++) {
                nodes[node] += table.at(part * count + point, node) * points[point];
            }
        }
    }
}
