package dev.jceed.internal.model;

import java.util.Optional;

/**
 * A basis that is the same 1D basis in each direction. Nodes and points run x fastest.
 *
 * @param interp the 1D values, as {@code [point][node]}
 * @param grad the 1D derivatives, as {@code [point][node]}
 */
public record TensorBasis(int dimension, Rule rule, Matrix interp, Matrix grad) {
    public int nodes1d() {
        return interp.columns();
    }

    public int points1d() {
        return interp.rows();
    }

    public int nodes() {
        return (int) Math.pow(nodes1d(), dimension);
    }

    public int points() {
        return (int) Math.pow(points1d(), dimension);
    }

    /** The matrix that takes values at the points to derivatives there, where the points determine the function. */
    public Optional<Matrix> collocatedGrad() {
        return points1d() < nodes1d()
                ? Optional.empty()
                : Optional.of(Lagrange.derivatives(rule.points(), rule.points()));
    }
}
