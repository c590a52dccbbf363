package dev.jceed.internal.fem.amg;

/**
 * The strength of connection between nodes, as a fraction of each node's strongest. It uses a_ij / sqrt(a_ii a_jj), so a
 * coupling across a jump in the material is weak from either side.
 */
final class Strength {
    private Strength() {}

    /** A value for each block, which is zero on the diagonal and under the threshold. */
    static float[] of(BlockMatrix matrix, double[] diagonal, double threshold) {
        BlockPattern pattern = matrix.pattern;
        double[] scales = diagonal.clone();
        for (int i = 0; i < scales.length; i++) {
            scales[i] = scales[i] == 0 ? 0 : 1 / Math.sqrt(Math.abs(scales[i]));
        }
        float[] strengths = new float[pattern.columns.length];
        ParallelRows.forEach(pattern.rowCount(), (from, to) -> {
            for (int row = from; row < to; row++) {
                float strongest = 0;
                for (int k = pattern.starts[row]; k < pattern.starts[row + 1]; k++) {
                    strengths[k] = pattern.columns[k] == row ? 0 : (float) coupling(matrix, scales, row, k);
                    strongest = Math.max(strongest, strengths[k]);
                }
                for (int k = pattern.starts[row]; k < pattern.starts[row + 1]; k++) {
                    strengths[k] = strengths[k] > threshold * strongest ? strengths[k] / strongest : 0;
                }
            }
        });
        return strengths;
    }

    /** Stretched cells give large positive entries across their weak direction, so only negative scalar entries count. */
    private static double coupling(BlockMatrix matrix, double[] scales, int row, int block) {
        BlockPattern pattern = matrix.pattern;
        int size = pattern.height;
        int column = pattern.columns[block];
        if (size == 1) {
            return -matrix.values[block] * scales[row] * scales[column];
        }
        double squares = 0;
        for (int r = 0; r < size; r++) {
            int offset = pattern.offset(row, block) + r * pattern.stride(row);
            for (int c = 0; c < size; c++) {
                double entry = matrix.values[offset + c] * scales[row * size + r] * scales[column * size + c];
                squares += entry * entry;
            }
        }
        return Math.sqrt(squares);
    }
}
