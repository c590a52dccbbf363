package dev.jceed.internal.cpu.bytecode;

import dev.jceed.internal.model.Matrix;
import org.jspecify.annotations.Nullable;

/**
 * The even and odd halves of a centrosymmetric matrix, which take half of its products. Each has the upper half of the rows.
 *
 * @param sign what half a turn multiplies the matrix by
 * @param even multiplies the sum of each entry of a line and its mirror image, and then the middle entry if there is one
 * @param odd multiplies their differences
 */
record Halves(int sign, Matrix even, Matrix odd) {
    /** Null unless the matrix is centrosymmetric, and large enough to gain from that. */
    static @Nullable Halves of(Matrix matrix) {
        if (Math.min(matrix.rows(), matrix.columns()) < 3) {
            return null;
        }
        int sign = matrix.isCentrosymmetric(1) ? 1 : matrix.isCentrosymmetric(-1) ? -1 : 0;
        if (sign == 0) {
            return null;
        }
        int rows = Math.ceilDiv(matrix.rows(), 2);
        int last = matrix.columns() - 1;
        return new Halves(
                sign,
                new Matrix(rows, last / 2 + 1, (r, c) -> (matrix.at(r, c) + matrix.at(r, last - c)) / 2),
                new Matrix(rows, (last + 1) / 2, (r, c) -> (matrix.at(r, c) - matrix.at(r, last - c)) / 2));
    }
}
