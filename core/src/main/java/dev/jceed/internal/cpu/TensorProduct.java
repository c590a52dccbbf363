package dev.jceed.internal.cpu;

import dev.jceed.internal.model.Matrix;
import dev.jceed.internal.model.Mode;
import dev.jceed.internal.model.Separable;
import java.util.Arrays;

/** A separable basis at its own points, contracted a direction at a time. */
final class TensorProduct implements ElementBasis {
    /** As {@code [part][direction]}. */
    private final Matrix[][] factors;

    private final Matrix[][] transposes;
    private final double[][] scratch;

    TensorProduct(Separable basis, Mode mode) {
        factors = new Matrix[basis.parts(mode)][basis.dimension()];
        transposes = new Matrix[basis.parts(mode)][basis.dimension()];
        for (int part = 0; part < factors.length; part++) {
            for (int d = 0; d < basis.dimension(); d++) {
                factors[part][d] = basis.factor(mode, part, d);
                transposes[part][d] = factors[part][d].transpose();
            }
        }
        scratch = new double[2][Math.max(basis.nodes(), basis.points())];
    }

    @Override
    public void toPoints(int part, double[] nodes, double[] points) {
        add(factors[part], nodes, points);
    }

    @Override
    public void toNodes(int part, double[] points, double[] nodes) {
        add(transposes[part], points, nodes);
    }

    private void add(Matrix[] matrices, double[] from, double[] to) {
        int rows = matrices[0].rows();
        int columns = matrices[0].columns();
        int faster = 1;
        int slower = from.length / columns;
        double[] source = from;
        for (int d = 0; d < matrices.length; d++) {
            boolean last = d == matrices.length - 1;
            double[] target = last ? to : scratch[d % 2];
            if (!last) {
                Arrays.fill(target, 0);
            }
            for (int s = 0; s < slower; s++) {
                for (int row = 0; row < rows; row++) {
                    for (int f = 0; f < faster; f++) {
                        double sum = 0;
                        for (int column = 0; column < columns; column++) {
                            sum += matrices[d].at(row, column) * source[(s * columns + column) * faster + f];
                        }
                        target[(s * rows + row) * faster + f] += sum;
                    }
                }
            }
            source = target;
            faster *= rows;
            slower /= columns;
        }
    }
}
