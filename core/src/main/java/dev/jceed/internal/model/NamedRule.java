package dev.jceed.internal.model;

/**
 * A quadrature rule with the name by which messages know it.
 *
 * @param family such as {@code Gauss}
 */
public record NamedRule(String family, int dimension, Rule rule) {
    /** The most points of a rule in one direction. */
    public static final int MAX_POINTS = 128;

    public static NamedRule gauss(int points) {
        Checks.range("the number of Gauss points", points, 1, MAX_POINTS);
        return new NamedRule("Gauss", 1, Rule.gauss(points));
    }

    public static NamedRule gaussLobatto(int points) {
        Checks.range("the number of Gauss-Lobatto points", points, 2, MAX_POINTS);
        return new NamedRule("Gauss-Lobatto", 1, Rule.gaussLobatto(points));
    }

    /** Rules with the same points and weights are equal, whatever their names. */
    @Override
    public boolean equals(Object other) {
        return other instanceof NamedRule that && rule.equals(that.rule);
    }

    @Override
    public int hashCode() {
        return rule.hashCode();
    }

    @Override
    public String toString() {
        return rule.size() + " " + family + " points";
    }
}
