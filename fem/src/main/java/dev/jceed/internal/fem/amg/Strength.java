package dev.jceed.internal.fem.amg;

import dev.jceed.internal.loop.Doubles;
import dev.jceed.internal.loop.Floats;
import dev.jceed.internal.loop.Loops;

/**
 * The strength of connection between nodes, as a fraction of each node's strongest. It uses a_ij / sqrt(a_ii a_jj), so a
 * coupling across a jump in the material is weak from either side.
 *
 * @param values one for each block, which is zero on the diagonal and under the threshold
 */
record Strength(BlockPattern graph, Floats values) {
    /** The same strengths in the place of some loops. */
    Strength on(Loops loops) {
        return new Strength(graph.on(loops), loops.place(values));
    }

    boolean isStrong(int block) {
        return values.get(block) > 0;
    }

    /**
     * Inside a loop, computes a row's strengths, and returns whether any is strong.
     *
     * @param scales 1 / sqrt(a_ii) for each entry
     */
    boolean measure(int row, Doubles matrix, Doubles scales, double threshold) {
        int start = graph.start(row);
        int end = graph.end(row);
        float strongest = 0;
        for (int k = start; k < end; k++) {
            float coupling = graph.column(k) == row ? 0 : (float) coupling(matrix, scales, row, k);
            values.set(k, coupling);
            strongest = Math.max(strongest, coupling);
        }
        boolean any = false;
        for (int k = start; k < end; k++) {
            values.set(k, values.get(k) > threshold * strongest ? values.get(k) / strongest : 0);
            any |= isStrong(k);
        }
        return any;
    }

    /** Stretched cells give large positive entries across their weak direction, so only negative scalar entries count. */
    private double coupling(Doubles matrix, Doubles scales, int row, int block) {
        int size = graph.height();
        int column = graph.column(block);
        if (size == 1) {
            return -matrix.get(block) * scales.get(row) * scales.get(column);
        }
        double squares = 0;
        for (int r = 0; r < size; r++) {
            int offset = graph.offset(row, block) + r * graph.stride(row);
            for (int c = 0; c < size; c++) {
                double entry = matrix.get(offset + c) * scales.get(row * size + r) * scales.get(column * size + c);
                squares += entry * entry;
            }
        }
        return Math.sqrt(squares);
    }
}
