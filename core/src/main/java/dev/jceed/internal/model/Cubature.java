package dev.jceed.internal.model;

import java.util.Arrays;

/** An immutable quadrature rule on a cell of several dimensions. */
public final class Cubature {
    private final double[][] coordinates;
    private final double[] weights;

    /** Keeps the arrays, which the caller gives up. */
    Cubature(double[][] coordinates, double[] weights) {
        this.coordinates = coordinates;
        this.weights = weights;
    }

    /** The points, as {@code [direction][point]}. */
    public double[][] coordinates() {
        return Arrays.stream(coordinates).map(double[]::clone).toArray(double[][]::new);
    }

    /** The weights, which sum to the cell's volume. */
    public double[] weights() {
        return weights.clone();
    }
}
