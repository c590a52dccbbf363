package dev.jceed.internal.bakeoff;

import dev.jceed.Quadrature;

/** A bake-off problem: the operator, its components and its quadrature. */
public enum Problem {
    BP1(1),
    BP2(2),
    BP3(3),
    BP4(4),
    BP5(5),
    BP6(6);

    private final int number;

    Problem(int number) {
        this.number = number;
    }

    public static Problem numbered(int number) {
        if (number < 1 || number > values().length) {
            throw new IllegalArgumentException("There is no problem " + number + ": the problems are 1 to 6");
        }
        return values()[number - 1];
    }

    public int number() {
        return number;
    }

    public int components() {
        return number % 2 == 1 ? 1 : 3;
    }

    /** Whether the operator is the mass matrix. Otherwise it is the Laplacian. */
    boolean isMass() {
        return number <= 2;
    }

    /** How many geometric factors a point stores. */
    int factors() {
        return isMass() ? 1 : 6;
    }

    int pointsPerDirection(int degree) {
        return isCollocated() ? degree + 1 : degree + 2;
    }

    Quadrature quadrature(int degree) {
        int points = pointsPerDirection(degree);
        return isCollocated() ? Quadrature.gaussLobatto(points) : Quadrature.gauss(points);
    }

    private boolean isCollocated() {
        return number >= 5;
    }
}
