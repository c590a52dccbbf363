package dev.jceed.internal.model;

import java.util.Arrays;

/** A quadrature rule. Its points are {@code [direction][point]}. */
public final class Rule {
    /** In place of the rule of a basis whose points are unknown and have no weights. */
    public static final Rule NONE = new Rule("no", 0);

    /** The most points of a rule in one direction. */
    public static final int MAX_POINTS = 128;

    private static final int NEWTON_STEPS = 10;

    private final String family;
    private final double[] points;
    private final double[] weights;

    private Rule(String family, int size) {
        this(family, new double[size], new double[size]);
    }

    /** Copies the arrays. {@code family} names the rule in messages, and plays no part in equality. */
    public Rule(String family, double[] points, double[] weights) {
        this.family = family;
        this.points = points.clone();
        this.weights = weights.clone();
    }

    /** A rule on the unit triangle or tetrahedron, with an array of coordinates for each direction. */
    static Rule onSimplex(double[][] coordinates, double[] weights) {
        double[] points =
                Arrays.stream(coordinates).flatMapToDouble(Arrays::stream).toArray();
        return new Rule(coordinates.length == 2 ? "triangle" : "tetrahedron", points, weights);
    }

    /** The roots of the Legendre polynomial of degree {@code size}. */
    public static Rule gauss(int size) {
        Checks.range("the number of Gauss points", size, 1, MAX_POINTS);
        Rule rule = new Rule("Gauss", size);
        for (int i = 0; 2 * i < size; i++) {
            double x = -StrictMath.cos(Math.PI * (4 * i + 3) / (4 * size + 2));
            for (int step = 0; step < NEWTON_STEPS; step++) {
                Legendre p = Legendre.at(size, x);
                x -= p.value / p.slope;
            }
            double slope = Legendre.at(size, x).slope;
            rule.setPair(i, x, 2 / ((1 - x * x) * slope * slope));
        }
        return rule;
    }

    /** The two ends, and the extrema of the Legendre polynomial of degree {@code size - 1}. */
    public static Rule gaussLobatto(int size) {
        Checks.range("the number of Gauss-Lobatto points", size, 2, MAX_POINTS);
        Rule rule = new Rule("Gauss-Lobatto", size);
        int degree = size - 1;
        for (int i = 0; 2 * i < size; i++) {
            double x = -StrictMath.cos(Math.PI * i / degree);
            for (int step = 0; i > 0 && step < NEWTON_STEPS; step++) {
                // By Legendre's equation, (1 - x^2) P' has the derivative -n (n + 1) P.
                Legendre p = Legendre.at(degree, x);
                x += (1 - x * x) * p.slope / (degree * size * p.value);
            }
            double value = Legendre.at(degree, x).value;
            rule.setPair(i, x, 2 / (degree * size * value * value));
        }
        return rule;
    }

    /** Mirrors each point, so that the rule is symmetric to the bit. */
    private void setPair(int index, double point, double weight) {
        int mirror = points.length - 1 - index;
        points[mirror] = -point;
        points[index] = index == mirror ? 0 : point;
        weights[mirror] = weight;
        weights[index] = weight;
    }

    public int size() {
        return weights.length;
    }

    public double[] points() {
        return points.clone();
    }

    public int dimension() {
        return points.length / Math.max(1, size());
    }

    /** The points, as an array for each direction. */
    public double[][] coordinates() {
        double[][] coordinates = new double[dimension()][];
        Arrays.setAll(coordinates, d -> Arrays.copyOfRange(points, d * size(), (d + 1) * size()));
        return coordinates;
    }

    public double[] weights() {
        return weights.clone();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Rule that && Arrays.equals(points, that.points) && Arrays.equals(weights, that.weights);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(points);
    }

    @Override
    public String toString() {
        return size() + " " + family + " points";
    }

    private record Legendre(double value, double slope) {
        static Legendre at(int degree, double x) {
            double lower = 0;
            double value = 1;
            double slope = 0;
            for (int n = 1; n <= degree; n++) {
                double higher = ((2 * n - 1) * x * value - (n - 1) * lower) / n;
                slope = n * value + x * slope;
                lower = value;
                value = higher;
            }
            return new Legendre(value, slope);
        }
    }
}
