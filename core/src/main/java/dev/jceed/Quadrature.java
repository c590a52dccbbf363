package dev.jceed;

import dev.jceed.internal.model.Checks;
import dev.jceed.internal.model.Rule;
import dev.jceed.internal.model.Simplex;

/**
 * Points and weights on a reference element. A tensor-product {@link Basis} uses a one-dimensional rule on [-1, 1] in
 * each direction. An immutable value.
 */
public final class Quadrature {
    final Rule rule;

    Quadrature(Rule rule) {
        this.rule = rule;
    }

    /**
     * The Gauss-Legendre rule, exact to degree {@code 2 * points - 1}.
     *
     * @throws IllegalArgumentException unless there are 1 to 128 points
     */
    public static Quadrature gauss(int points) {
        return new Quadrature(Rule.gauss(points));
    }

    /**
     * The Gauss-Lobatto rule, which includes both ends and is exact to degree {@code 2 * points - 3}.
     *
     * @throws IllegalArgumentException unless there are 2 to 128 points
     */
    public static Quadrature gaussLobatto(int points) {
        return new Quadrature(Rule.gaussLobatto(points));
    }

    /**
     * A rule with positive weights on the triangle (0, 0), (1, 0), (0, 1), exact to a total degree.
     *
     * @throws IllegalArgumentException unless the degree is 0 to 20
     */
    public static Quadrature triangleOfDegree(int degree) {
        return simplex("triangle", 2, degree);
    }

    /** As {@link #triangleOfDegree}, on the tetrahedron whose vertices are the origin and the unit vectors. */
    public static Quadrature tetrahedronOfDegree(int degree) {
        return simplex("tetrahedron", 3, degree);
    }

    private static Quadrature simplex(String cell, int dimension, int degree) {
        Checks.range("the degree of a rule on a " + cell, degree, 0, Simplex.MAX_DEGREE);
        return new Quadrature(Simplex.cubature(dimension, degree));
    }

    /**
     * A rule of the caller's. The arrays are copied.
     *
     * @param points as {@code [direction][point]}
     * @throws IllegalArgumentException unless the dimension is 1 to 3, there is at least one weight, each has a point,
     *     and all numbers are finite
     */
    public static Quadrature of(int dimension, double[] points, double[] weights) {
        Checks.range("the dimension of a rule", dimension, 1, 3);
        Checks.range("the number of weights", weights.length, 1, Integer.MAX_VALUE);
        if (points.length != (long) dimension * weights.length) {
            throw new IllegalArgumentException(weights.length + " points in " + dimension + "D have "
                    + (long) dimension * weights.length + " coordinates, but there are " + points.length);
        }
        Rule rule = new Rule("given", points, weights);
        Checks.finite("the points", rule.points());
        Checks.finite("the weights", rule.weights());
        return new Quadrature(rule);
    }

    /** The dimension of the points. */
    public int dimension() {
        return rule.dimension();
    }

    /** The number of points. */
    public int pointCount() {
        return rule.size();
    }

    /** A copy of the points, as {@code [direction][point]}. Gauss and Gauss-Lobatto points ascend. */
    public double[] points() {
        return rule.points();
    }

    /** A copy of the weights. Those of a ready-made rule sum to the measure of its element. */
    public double[] weights() {
        return rule.weights();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Quadrature that && rule.equals(that.rule);
    }

    @Override
    public int hashCode() {
        return rule.hashCode();
    }

    @Override
    public String toString() {
        return rule.toString();
    }
}
