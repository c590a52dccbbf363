package dev.jceed.internal.model;

import org.jspecify.annotations.Nullable;

/** A basis in which each part of each mode is a product of 1D factors, one a direction. Nodes and points run x fastest. */
public sealed interface Separable extends Tabulation permits TensorBasis, ProductBasis {
    int nodes1d();

    int points1d();

    /** The 1D matrix along one direction, {@code [point][node]}, for one part of a mode. */
    Matrix factor(Mode mode, int part, int direction);

    /** That factor's functions as Chebyshev series, {@code [node][degree]}; null if they are known only at the points. */
    @Nullable
    Matrix series(Mode mode, int part, int direction);

    @Override
    default int nodes() {
        return (int) Math.pow(nodes1d(), dimension());
    }

    @Override
    default int points() {
        return (int) Math.pow(points1d(), dimension());
    }

    @Override
    default Matrix table(Mode mode) {
        int points = points();
        return new Matrix(parts(mode) * points, nodes(), (row, column) -> {
            double product = 1;
            for (int d = 0, point = row % points, node = column; d < dimension(); d++) {
                product *= factor(mode, row / points, d).at(point % points1d(), node % nodes1d());
                point /= points1d();
                node /= nodes1d();
            }
            return product;
        });
    }
}
