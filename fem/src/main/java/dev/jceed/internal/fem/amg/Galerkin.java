package dev.jceed.internal.fem.amg;

import java.util.Arrays;

/** The product R A P, a row at a time. So R A, which is as large as A, is never stored, and its row stays in the cache. */
final class Galerkin {
    /** The result of the last {@link #multiply}. */
    final BlockMatrix product;

    /** The pattern of R A. */
    private final BlockPattern half;

    Galerkin(BlockPattern restriction, BlockPattern matrix, BlockPattern prolongation) {
        half = restriction.times(matrix);
        product = new BlockMatrix(half.times(prolongation));
    }

    void multiply(BlockMatrix restriction, BlockMatrix matrix, BlockMatrix prolongation) {
        BlockPattern coarse = product.pattern;
        product.clear();
        ParallelRows.forEach(coarse.rowCount(), (from, to) -> {
            int[] places = new int[Math.max(half.columnCount, coarse.columnCount)];
            double[] scratch = {};
            for (int row = from; row < to; row++) {
                int size = half.height * half.stride(row);
                scratch = size <= scratch.length ? scratch : new double[size];
                Arrays.fill(scratch, 0, size, 0);
                Row between = new Row(half, row, scratch, 0);
                between.addProduct(Row.of(restriction, row), matrix, places);
                Row.of(product, row).addProduct(between, prolongation, places);
            }
        });
    }

    /** One row of blocks, whose values lie in an array from {@code first} on. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Row(BlockPattern pattern, int index, double[] values, int first) {
        static Row of(BlockMatrix matrix, int index) {
            BlockPattern pattern = matrix.pattern;
            return new Row(pattern, index, matrix.values, pattern.offset(index, pattern.starts[index]));
        }

        private int offset(int block) {
            return first + (block - pattern.starts[index]) * pattern.width;
        }

        /** @param places scratch, with an entry for each column */
        void addProduct(Row left, BlockMatrix right, int[] places) {
            for (int k = pattern.starts[index]; k < pattern.starts[index + 1]; k++) {
                places[pattern.columns[k]] = offset(k);
            }
            boolean inThrees = right.pattern.height % 3 == 0 && right.pattern.width % 3 == 0;
            for (int k = left.pattern.starts[index]; k < left.pattern.starts[index + 1]; k++) {
                Row met = of(right, left.pattern.columns[k]);
                if (inThrees) {
                    addInThrees(left, left.offset(k), met, places);
                } else {
                    addSingly(left, left.offset(k), met, places);
                }
            }
        }

        /** Adds the product of the left row's block at {@code factors} with the row that it meets. */
        private void addSingly(Row left, int factors, Row right, int[] places) {
            BlockPattern met = right.pattern;
            int start = met.starts[right.index];
            int end = met.starts[right.index + 1];
            for (int r = 0; r < pattern.height; r++) {
                int down = r * pattern.stride(index);
                for (int m = 0; m < met.height; m++) {
                    double factor = left.values[factors + r * left.pattern.stride(index) + m];
                    for (int c = 0; c < met.width; c++) {
                        int source = right.first + m * met.stride(right.index) + c;
                        for (int k = start; k < end; k++, source += met.width) {
                            values[places[met.columns[k]] + down + c] += factor * right.values[source];
                        }
                    }
                }
            }
        }

        /** The same for elasticity's blocks, with nine of the right row's values in registers at a time. */
        private void addInThrees(Row left, int factors, Row right, int[] places) {
            BlockPattern met = right.pattern;
            int stride = met.stride(right.index);
            for (int k = met.starts[right.index]; k < met.starts[right.index + 1]; k++) {
                for (int m = 0; m < met.height; m += 3) {
                    for (int c = 0; c < met.width; c += 3) {
                        int source = right.offset(k) + m * stride + c;
                        addNine(places[met.columns[k]] + c, left, factors + m, right.values, source, stride);
                    }
                }
            }
        }

        private void addNine(int target, Row left, int factors, double[] right, int source, int stride) {
            double xx = right[source];
            double xy = right[source + 1];
            double xz = right[source + 2];
            double yx = right[source + stride];
            double yy = right[source + stride + 1];
            double yz = right[source + stride + 2];
            double zx = right[source + 2 * stride];
            double zy = right[source + 2 * stride + 1];
            double zz = right[source + 2 * stride + 2];
            int down = pattern.stride(index);
            int leftDown = left.pattern.stride(index);
            for (int r = 0, to = target, from = factors; r < pattern.height; r++, to += down, from += leftDown) {
                double x = left.values[from];
                double y = left.values[from + 1];
                double z = left.values[from + 2];
                values[to] += x * xx + y * yx + z * zx;
                values[to + 1] += x * xy + y * yy + z * zy;
                values[to + 2] += x * xz + y * yz + z * zz;
            }
        }
    }
}
