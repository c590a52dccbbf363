package dev.jceed.internal.fem.solver;

import java.util.Comparator;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;
import org.ejml.interfaces.decomposition.QRDecomposition;

/**
 * The result of a Rayleigh-Ritz step on an orthonormal basis whose first vectors were the previous block.
 *
 * @param columns orthonormal combinations of the basis: the new block in rising order, then the search directions that led
 *     to it
 * @param projection the matrix projected on those
 * @param largest the largest magnitude of the block's values
 */
public record Ritz(DMatrixRMaj columns, DMatrixRMaj projection, double largest) {
    /** From the symmetric matrix projected on the basis. Only the listed places of the block get a step. */
    public static Ritz of(DMatrixRMaj projected, int block, int[] moving) {
        int size = projected.numRows;
        double[] values = new double[size];
        DMatrixRMaj vectors = eigenvectors(projected, values);
        DMatrixRMaj steps = steps(vectors, block, moving);

        // In the coordinates of the eigenvectors, the block is the first axes and the steps lie among the others.
        DMatrixRMaj kept = CommonOps_DDRM.identity(size, block + steps.numCols);
        CommonOps_DDRM.insert(steps, kept, block, block);
        DMatrixRMaj columns = CommonOps_DDRM.mult(vectors, kept, null);
        DMatrixRMaj scaled = kept.copy();
        CommonOps_DDRM.multRows(values, scaled);
        double largest = Math.max(Math.abs(values[0]), Math.abs(values[block - 1]));
        return new Ritz(columns, CommonOps_DDRM.multTransA(kept, scaled, null), largest);
    }

    private static DMatrixRMaj eigenvectors(DMatrixRMaj matrix, double[] values) {
        int size = matrix.numRows;
        double scale = Math.max(CommonOps_DDRM.elementMaxAbs(matrix), Double.MIN_NORMAL);
        DMatrixRMaj scaled = matrix.copy();
        CommonOps_DDRM.divide(scaled, scale);
        EigenDecomposition_F64<DMatrixRMaj> eigen = DecompositionFactory_DDRM.eig(size, true, true);
        Dense.checkFound(eigen.decompose(scaled), "the eigenvalues of a projected matrix");
        int[] order = IntStream.range(0, size)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> eigen.getEigenvalue(i).real))
                .mapToInt(i -> i)
                .toArray();
        DMatrixRMaj vectors = new DMatrixRMaj(size, size);
        for (int j = 0; j < size; j++) {
            values[j] = scale * eigen.getEigenvalue(order[j]).real;
            CommonOps_DDRM.insert(eigen.getEigenVector(order[j]), vectors, 0, j);
        }
        return vectors;
    }

    /** Householder's QR gives orthonormal columns even where the steps are dependent, as they become near the end. */
    private static DMatrixRMaj steps(DMatrixRMaj vectors, int block, int[] moving) {
        int rest = vectors.numRows - block;
        int count = Math.min(moving.length, rest);
        if (count == 0) {
            return new DMatrixRMaj(rest, 0);
        }
        int[] others = IntStream.range(block, vectors.numRows).toArray();
        DMatrixRMaj beyondBlock = CommonOps_DDRM.extract(vectors, others, rest, others, rest, null);
        DMatrixRMaj moved = CommonOps_DDRM.extract(vectors, others, rest, moving, count, null);
        DMatrixRMaj steps = CommonOps_DDRM.multTransA(beyondBlock, moved, null);
        QRDecomposition<DMatrixRMaj> qr = DecompositionFactory_DDRM.qr(rest, count);
        // It reports a column of zeros as a failure, and leaves out that reflection.
        qr.decompose(steps);
        return qr.getQ(null, true);
    }
}
