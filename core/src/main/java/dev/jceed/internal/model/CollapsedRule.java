package dev.jceed.internal.model;

import java.util.Arrays;

/**
 * Rules of any degree on the unit simplex, which is a cone over the simplex of one dimension less. Each level of the
 * cone takes the Gauss-Jacobi rule whose weight function is the size of that level's cross-section.
 */
final class CollapsedRule {
    private static final int NEWTON_STEPS = 50;

    private CollapsedRule() {}

    static Rule of(int dimension, int degree) {
        if (dimension == 0) {
            return Rule.onSimplex(new double[0][], new double[] {1});
        }
        Rule base = of(dimension - 1, degree);
        double[][] baseCoordinates = base.coordinates();
        double[] baseWeights = base.weights();
        int size = degree / 2 + 1;
        int alpha = dimension - 1;
        double[] roots = roots(size, alpha);

        double[] weights = new double[size * baseWeights.length];
        double[][] coordinates = new double[dimension][weights.length];
        for (int level = 0; level < size; level++) {
            double x = roots[level];
            double slope = Jacobi.at(size, alpha, x).slope;
            for (int i = 0; i < baseWeights.length; i++) {
                int point = level * baseWeights.length + i;
                weights[point] = baseWeights[i] / ((1 - x) * (1 + x) * slope * slope);
                for (int d = 0; d < dimension - 1; d++) {
                    coordinates[d][point] = baseCoordinates[d][i] * (1 - x) / 2;
                }
                coordinates[dimension - 1][point] = (1 + x) / 2;
            }
        }
        return Rule.onSimplex(coordinates, weights);
    }

    /**
     * Newton's method with the roots already found divided out. All roots are real, so from the left of them all it
     * rises steadily to the lowest that remains, which a nearer guess does not promise.
     */
    private static double[] roots(int size, int alpha) {
        double[] roots = new double[size];
        Arrays.fill(roots, -1);
        for (int i = 0; i < size; i++) {
            for (int step = 0; step < NEWTON_STEPS; step++) {
                double poles = 0;
                for (int j = 0; j < i; j++) {
                    poles += 1 / (roots[i] - roots[j]);
                }
                Jacobi p = Jacobi.at(size, alpha, roots[i]);
                roots[i] -= p.value / (p.slope - poles * p.value);
            }
        }
        return roots;
    }

    /** A polynomial of degree 1 or more that is orthogonal on [-1, 1] under the weight (1 - x)^alpha. */
    private record Jacobi(double value, double slope) {
        static Jacobi at(int degree, int alpha, double x) {
            Jacobi lower = new Jacobi(1, 0);
            Jacobi p = new Jacobi(((alpha + 2) * x + alpha) / 2, (alpha + 2) / 2.0);
            for (int n = 2; n <= degree; n++) {
                double s = 2.0 * n + alpha;
                double rate = (s - 1) * s * (s - 2);
                double factor = rate * x + (s - 1) * alpha * alpha;
                double back = 2 * s * (n + alpha - 1) * (n - 1);
                double divisor = 2 * (s - 2) * n * (n + alpha);
                Jacobi higher = new Jacobi(
                        (factor * p.value - back * lower.value) / divisor,
                        (factor * p.slope + rate * p.value - back * lower.slope) / divisor);
                lower = p;
                p = higher;
            }
            return p;
        }
    }
}
