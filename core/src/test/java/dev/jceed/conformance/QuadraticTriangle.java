package dev.jceed.conformance;

import dev.jceed.Basis;
import dev.jceed.Quadrature;
import java.util.Arrays;

/** The six-node triangle as a user would tabulate it, on a four-point rule that has a negative weight. */
final class QuadraticTriangle {
    private static final double[] POINTS = {0.2, 0.6, 1. / 3, 0.2, 0.2, 0.2, 1. / 3, 0.6};
    private static final double[] WEIGHTS = {25. / 96, 25. / 96, -27. / 96, 25. / 96};

    private QuadraticTriangle() {}

    /** As {@code [direction][node]}. */
    static double[] nodes() {
        return new double[] {0, 0.5, 1, 0, 0.5, 0, 0, 0, 0, 0.5, 0.5, 1};
    }

    static Basis basis() {
        double[][] rows = new double[12][];
        for (int q = 0; q < 4; q++) {
            double x = POINTS[q];
            double y = POINTS[4 + q];
            double r = 1 - x - y;
            rows[q] = new double[] {r * (2 * r - 1), 4 * r * x, x * (2 * x - 1), 4 * r * y, 4 * x * y, y * (2 * y - 1)};
            rows[4 + q] = new double[] {1 - 4 * r, 4 * (r - x), 4 * x - 1, -4 * y, 4 * y, 0};
            rows[8 + q] = new double[] {1 - 4 * r, -4 * x, 0, 4 * (r - y), 4 * x, 4 * y - 1};
        }
        return Basis.h1(
                Quadrature.of(2, POINTS, WEIGHTS),
                Applied.joined(Arrays.copyOfRange(rows, 0, 4)),
                Applied.joined(Arrays.copyOfRange(rows, 4, 12)));
    }
}
