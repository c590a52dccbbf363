package dev.jceed.conformance;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A polynomial in up to three variables, whose derivatives and integrals are known in closed form. */
record Polynomial(List<Term> terms) {
    record Term(double coefficient, int x, int y, int z) {
        int power(int direction) {
            return direction == 0 ? x : direction == 1 ? y : z;
        }
    }

    static Polynomial of(Term... terms) {
        return new Polynomial(List.of(terms));
    }

    /** With every term up to a total degree. */
    static Polynomial random(Random random, int dimension, int degree) {
        List<Term> terms = new ArrayList<>();
        for (int z = 0; z <= (dimension > 2 ? degree : 0); z++) {
            for (int y = 0; y <= (dimension > 1 ? degree - z : 0); y++) {
                for (int x = 0; x + y + z <= degree; x++) {
                    terms.add(new Term(random.nextDouble(0.25, 1.25), x, y, z));
                }
            }
        }
        return new Polynomial(terms);
    }

    Polynomial plus(Polynomial other) {
        return new Polynomial(
                Stream.concat(terms.stream(), other.terms.stream()).toList());
    }

    Polynomial times(Polynomial other) {
        return new Polynomial(terms.stream()
                .flatMap(a -> other.terms.stream()
                        .map(b -> new Term(a.coefficient * b.coefficient, a.x + b.x, a.y + b.y, a.z + b.z)))
                .toList());
    }

    Polynomial derivative(int d) {
        return new Polynomial(terms.stream()
                .filter(t -> t.power(d) > 0)
                .map(t -> new Term(
                        t.coefficient * t.power(d),
                        d == 0 ? t.x - 1 : t.x,
                        d == 1 ? t.y - 1 : t.y,
                        d == 2 ? t.z - 1 : t.z))
                .toList());
    }

    /** What it is where z is 1. */
    Polynomial onTop() {
        return new Polynomial(
                terms.stream().map(t -> new Term(t.coefficient, t.x, t.y, 0)).toList());
    }

    /** The values at points that are {@code [direction][point]}. */
    double[] at(int dimension, double[] points) {
        double[] values = new double[points.length / dimension];
        for (int i = 0; i < values.length; i++) {
            for (Term term : terms) {
                double product = term.coefficient;
                for (int d = 0; d < dimension; d++) {
                    product *= Math.pow(points[d * values.length + i], term.power(d));
                }
                values[i] += product;
            }
        }
        return values;
    }

    /** As {@code [direction][point]}. */
    double[] gradientAt(int dimension, double[] points) {
        return IntStream.range(0, dimension)
                .mapToObj(d -> derivative(d).at(dimension, points))
                .flatMapToDouble(Arrays::stream)
                .toArray();
    }

    /** From 0 to 1 in each direction. */
    double overBox() {
        return terms.stream()
                .mapToDouble(t -> t.coefficient / ((t.x + 1) * (t.y + 1) * (t.z + 1)))
                .sum();
    }

    double overSimplex(int dimension) {
        return terms.stream()
                .mapToDouble(t -> t.coefficient
                        * factorial(t.x)
                        * factorial(t.y)
                        * factorial(t.z)
                        / factorial(t.x + t.y + t.z + dimension))
                .sum();
    }

    private static double factorial(int n) {
        return n < 2 ? 1 : n * factorial(n - 1);
    }
}
