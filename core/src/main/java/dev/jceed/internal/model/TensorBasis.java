package dev.jceed.internal.model;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A basis that is the same 1D basis in each direction. Nodes and points run x fastest.
 *
 * @param interp the 1D values, as {@code [point][node]}
 * @param grad the 1D derivatives, as {@code [point][node]}
 * @param series the 1D functions as Chebyshev series, {@code [node][degree]}; null if they are known only at the points
 */
public record TensorBasis(
        int dimension,
        @Override Rule rule,
        Matrix interp,
        Matrix grad,
        @Nullable Matrix series) implements Separable {
    /** Relative to the derivatives: how nearly a shortcut to them must agree with their table. */
    private static final double AGREEMENT = 5e-14;

    @Override
    public int nodes1d() {
        return interp.columns();
    }

    @Override
    public int points1d() {
        return interp.rows();
    }

    @Override
    public int parts(Mode mode) {
        return switch (mode) {
            case INTERP -> 1;
            case GRAD -> dimension;
            case WEIGHT -> Math.min(1, rule.size());
            case NONE, DIV, CURL -> 0;
        };
    }

    @Override
    public Matrix factor(Mode mode, int part, int direction) {
        return mode == Mode.GRAD && part == direction ? grad : interp;
    }

    @Override
    public @Nullable Matrix series(Mode mode, int part, int direction) {
        return series != null && mode == Mode.GRAD && part == direction ? ChebyshevSeries.derivatives(series) : series;
    }

    @Override
    public double[] weights() {
        double[] line = rule.weights();
        double[] weights = new double[line.length == 0 ? 0 : points()];
        Arrays.setAll(weights, point -> {
            double product = 1;
            for (int d = 0, rest = point; d < dimension; d++, rest /= line.length) {
                product *= line[rest % line.length];
            }
            return product;
        });
        return weights;
    }

    /** The matrix that takes values at the points to derivatives there, where the points determine the function. */
    public Optional<Matrix> collocatedGrad() {
        if (rule.size() < nodes1d()) {
            return Optional.empty();
        }
        Matrix candidate = Lagrange.derivatives(rule.points(), rule.points());
        Matrix reached = candidate.times(interp);
        Matrix error = new Matrix(
                grad.rows(), grad.columns(), (row, column) -> reached.at(row, column) - grad.at(row, column));
        return error.largest() <= AGREEMENT * grad.largest() ? Optional.of(candidate) : Optional.empty();
    }
}
