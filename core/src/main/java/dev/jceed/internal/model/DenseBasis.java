package dev.jceed.internal.model;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/** A basis that is not a tensor product, given by a dense matrix for each of its evaluation modes. */
public record DenseBasis(
        int dimension, int points, @Override Rule rule, Map<Mode, Matrix> tables) implements Tabulation {
    public DenseBasis {
        tables = Map.copyOf(tables);
    }

    @Override
    public int nodes() {
        return table(Mode.INTERP).columns();
    }

    @Override
    public int parts(Mode mode) {
        if (mode == Mode.WEIGHT) {
            return Math.min(1, rule.size());
        }
        return tables.containsKey(mode) ? table(mode).rows() / points : 0;
    }

    @Override
    public Matrix table(Mode mode) {
        return requireNonNull(tables.get(mode));
    }
}
