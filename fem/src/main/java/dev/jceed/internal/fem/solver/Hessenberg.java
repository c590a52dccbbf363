package dev.jceed.internal.fem.solver;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.Complex_F64;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.SingularOps_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;
import org.ejml.interfaces.decomposition.SingularValueDecomposition_F64;

/** The projection of a map on the basis of Arnoldi's method. It grows by columns, and has more rows than columns. */
public final class Hessenberg {
    private final List<double[]> columns = new ArrayList<>();

    /** The number of columns. */
    public int size() {
        return columns.size();
    }

    /** The column must be at least as long as those before it. */
    public void addColumn(double[] column) {
        columns.add(column);
    }

    /** The Ritz values, which are the eigenvalues of the square part, by falling real part. */
    public List<Complex_F64> eigenvalues() {
        DMatrixRMaj square = firstRows(size());
        double scale = Math.max(CommonOps_DDRM.elementMaxAbs(square), Double.MIN_NORMAL);
        CommonOps_DDRM.divide(square, scale);
        EigenDecomposition_F64<DMatrixRMaj> eigen = DecompositionFactory_DDRM.eig(size(), false, false);
        Dense.checkFound(eigen.decompose(square), "the eigenvalues of a Hessenberg matrix");
        return IntStream.range(0, size())
                .mapToObj(eigen::getEigenvalue)
                .map(value -> new Complex_F64(scale * value.real, scale * value.imaginary))
                .sorted(Comparator.comparingDouble(value -> -value.real))
                .toList();
    }

    /**
     * The refined Ritz vector of a real value: the unit combination of the basis whose residual is least. Unlike a plain
     * Ritz vector, it stays real where rounding splits a repeated value into a complex pair.
     *
     * @param repeat 0 for that vector, 1 for the best one that is orthogonal to it, and so on
     */
    public double[] eigenvector(double value, int repeat) {
        DMatrixRMaj shifted = firstRows(columns.getLast().length);
        for (int i = 0; i < size(); i++) {
            shifted.add(i, i, -value);
        }
        CommonOps_DDRM.divide(shifted, value);
        SingularValueDecomposition_F64<DMatrixRMaj> svd = DecompositionFactory_DDRM.svd(false, true, true);
        Dense.checkFound(svd.decompose(shifted), "the singular values of a Hessenberg matrix");
        DMatrixRMaj vectors = svd.getV(null, false);
        SingularOps_DDRM.descendingOrder(null, false, svd.getW(null), vectors, false);
        return CommonOps_DDRM.extractColumn(vectors, size() - 1 - repeat, null).getData();
    }

    private DMatrixRMaj firstRows(int count) {
        DMatrixRMaj matrix = new DMatrixRMaj(count, size());
        for (int j = 0; j < size(); j++) {
            double[] column = columns.get(j);
            for (int i = 0; i < Math.min(count, column.length); i++) {
                matrix.set(i, j, column[i]);
            }
        }
        return matrix;
    }
}
