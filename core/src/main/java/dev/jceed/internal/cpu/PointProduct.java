package dev.jceed.internal.cpu;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.model.Matrix;
import dev.jceed.internal.model.Mode;
import dev.jceed.internal.model.Separable;
import java.util.Arrays;
import java.util.function.IntSupplier;

/**
 * A tensor basis at the points that lie in the present cell.
 *
 * <p>Its functions are summed from the Chebyshev polynomials T and U, where the derivative of T(k) is k U(k - 1).
 */
final class PointProduct implements ElementBasis {
    private final Separable basis;

    /** By direction. A gradient is derived from the values here, and not from the basis's own series for it. */
    private final Matrix[] series;

    private final Mode mode;
    private final double[][] coordinates;
    private final IntSupplier count;

    /** As {@code [direction][node]}, at one point. */
    private final double[][] factors;

    /** {@code coordinates} are {@code [direction][point]}, and hold {@code count} points when a method is called. */
    PointProduct(Separable basis, Mode mode, double[][] coordinates, IntSupplier count) {
        this.basis = basis;
        this.mode = mode;
        this.coordinates = coordinates;
        this.count = count;
        series = new Matrix[basis.dimension()];
        Arrays.setAll(series, d -> requireNonNull(basis.series(Mode.INTERP, 0, d)));
        factors = new double[basis.dimension()][basis.nodes1d()];
    }

    @Override
    public void toPoints(int part, double[] nodes, double[] points) {
        for (int point = 0; point < count.getAsInt(); point++) {
            tabulate(part, point);
            for (int node = 0; node < nodes.length; node++) {
                points[point] += function(node) * nodes[node];
            }
        }
    }

    @Override
    public void toNodes(int part, double[] points, double[] nodes) {
        for (int point = 0; point < count.getAsInt(); point++) {
            tabulate(part, point);
            for (int node = 0; node < nodes.length; node++) {
                nodes[node] += function(node) * points[point];
            }
        }
    }

    private double function(int node) {
        double product = 1;
        for (int d = 0, rest = node; d < factors.length; d++, rest /= basis.nodes1d()) {
            product *= factors[d][rest % basis.nodes1d()];
        }
        return product;
    }

    private void tabulate(int part, int point) {
        for (int d = 0; d < factors.length; d++) {
            double x = coordinates[d][point];
            boolean derivative = mode == Mode.GRAD && part == d;
            for (int node = 0; node < factors[d].length; node++) {
                double t = 1;
                double u = 0;
                double sum = 0;
                for (int k = 0; k < series[d].columns(); k++) {
                    sum += series[d].at(node, k) * (derivative ? k * u : t);
                    double next = x * t - (1 - x * x) * u;
                    u = x * u + t;
                    t = next;
                }
                factors[d][node] = sum;
            }
        }
    }
}
