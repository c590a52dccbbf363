package dev.jceed;

import dev.jceed.internal.model.Rule;

/** A quadrature rule on [-1, 1], which a tensor-product {@link Basis} uses in each direction. An immutable value. */
public final class Quadrature {
    static final int MAX_POINTS = 128;

    private final String family;
    private final Rule rule;

    private Quadrature(String family, Rule rule) {
        this.family = family;
        this.rule = rule;
    }

    /**
     * The Gauss-Legendre rule, exact to degree {@code 2 * points - 1}.
     *
     * @throws IllegalArgumentException unless there are 1 to 128 points
     */
    public static Quadrature gauss(int points) {
        Checks.range("the number of Gauss points", points, 1, MAX_POINTS);
        return new Quadrature("Gauss", Rule.gauss(points));
    }

    /**
     * The Gauss-Lobatto rule, which includes both ends and is exact to degree {@code 2 * points - 3}.
     *
     * @throws IllegalArgumentException unless there are 2 to 128 points
     */
    public static Quadrature gaussLobatto(int points) {
        Checks.range("the number of Gauss-Lobatto points", points, 2, MAX_POINTS);
        return new Quadrature("Gauss-Lobatto", Rule.gaussLobatto(points));
    }

    /** The number of points. */
    public int size() {
        return rule.size();
    }

    /** A copy of the points, in ascending order. */
    public double[] points() {
        return rule.points();
    }

    /** A copy of the weights, which sum to 2. */
    public double[] weights() {
        return rule.weights();
    }

    Rule rule() {
        return rule;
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
        return size() + " " + family + " points";
    }
}
