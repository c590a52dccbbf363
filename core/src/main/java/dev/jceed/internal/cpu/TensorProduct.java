package dev.jceed.internal.cpu;

import dev.jceed.internal.model.Matrix;
import dev.jceed.internal.model.Mode;
import dev.jceed.internal.model.TensorBasis;
import java.util.Arrays;

/** A tensor basis at its own points, contracted a direction at a time. */
final class TensorProduct implements ElementBasis {
    private final TensorBasis basis;
    private final Mode mode;
    private final Matrix interpTransposed;
    private final Matrix gradTransposed;
    private final double[][] scratch;

    TensorProduct(TensorBasis basis, Mode mode) {
        this.mode = mode;
        this.basis = basis;
        interpTransposed = basis.interp().transpose();
        gradTransposed = basis.grad().transpose();
        scratch = new double[2][Math.max(basis.nodes(), basis.points())];
    }

    @Override
    public void toPoints(int direction, double[] nodes, double[] points) {
        add(basis.interp(), basis.grad(), direction, nodes, points);
    }

    @Override
    public void toNodes(int direction, double[] points, double[] nodes) {
        add(interpTransposed, gradTransposed, direction, points, nodes);
    }

    private void add(Matrix interp, Matrix grad, int direction, double[] from, double[] to) {
        int rows = interp.rows();
        int columns = interp.columns();
        int faster = 1;
        int slower = from.length / columns;
        double[] source = from;
        for (int d = 0; d < basis.dimension(); d++) {
            Matrix matrix = mode == Mode.GRAD && d == direction ? grad : interp;
            boolean last = d == basis.dimension() - 1;
            double[] target = last ? to : scratch[d % 2];
            if (!last) {
                Arrays.fill(target, 0);
            }
            for (int s = 0; s < slower; s++) {
                for (int row = 0; row < rows; row++) {
                    for (int f = 0; f < faster; f++) {
                        double sum = 0;
                        for (int column = 0; column < columns; column++) {
                            sum += matrix.at(row, column) * source[(s * columns + column) * faster + f];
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
