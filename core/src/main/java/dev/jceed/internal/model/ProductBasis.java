package dev.jceed.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A separable basis whose values have several parts with any factors, such as the products of two bases' functions and
 * derivatives. It has the mode {@code INTERP} alone.
 *
 * @param factors as {@code [part][direction]}, all of one shape
 */
public record ProductBasis(List<List<Factor>> factors) implements Separable {
    /** As {@link Separable#factor} and {@link Separable#series}. */
    public record Factor(Matrix table, @Nullable Matrix series) {}

    @Override
    public int dimension() {
        return factors.getFirst().size();
    }

    @Override
    public int nodes1d() {
        return factor(Mode.INTERP, 0, 0).columns();
    }

    @Override
    public int points1d() {
        return factor(Mode.INTERP, 0, 0).rows();
    }

    @Override
    public int parts(Mode mode) {
        return mode == Mode.INTERP ? factors.size() : 0;
    }

    @Override
    public Matrix factor(Mode mode, int part, int direction) {
        return factors.get(part).get(direction).table;
    }

    @Override
    public @Nullable Matrix series(Mode mode, int part, int direction) {
        return factors.get(part).get(direction).series;
    }
}
