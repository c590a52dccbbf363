package dev.jceed.internal.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimplexTest {
    private static final int LAGRANGE_DEGREE = 8;

    private final Random random = new Random(11);

    /** The integral of x^a y^b z^c is a! b! c! / (a + b + c + dimension)!. */
    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aRuleIntegratesEveryMonomialUpToItsDegree(int dimension) {
        for (int degree = 0; degree <= Simplex.MAX_DEGREE; degree++) {
            Rule rule = Simplex.cubature(dimension, degree);
            double[][] points = rule.coordinates();
            double[] weights = rule.weights();
            for (int[] powers : monomials(dimension, degree)) {
                double exact = Arrays.stream(powers)
                                .mapToDouble(SimplexTest::factorial)
                                .reduce(1, (a, b) -> a * b)
                        / factorial(Arrays.stream(powers).sum() + dimension);
                assertThat(sum(weights.length, q -> weights[q] * monomial(powers, points, q)))
                        .as("the powers %s at degree %d", Arrays.toString(powers), degree)
                        .isCloseTo(exact, within(1e-14 * exact));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void weightsArePositiveAndPointsAreInside(int dimension) {
        for (int degree = 0; degree <= Simplex.MAX_DEGREE; degree++) {
            Rule rule = Simplex.cubature(dimension, degree);
            double[][] points = rule.coordinates();
            double[] weights = rule.weights();
            assertThat(points).hasDimensions(dimension, weights.length);
            IntStream.range(0, weights.length).forEach(q -> {
                assertThat(weights[q]).isPositive();
                assertThat(IntStream.range(0, dimension).mapToDouble(d -> points[d][q]))
                        .allMatch(x -> x > 1e-6);
                assertThat(sum(dimension, d -> points[d][q])).isLessThan(1 - 1e-6);
            });
        }
    }

    @Test
    void lowDegreesTakeFewPoints() {
        assertThat(IntStream.rangeClosed(0, 13)
                        .map(degree -> Simplex.cubature(2, degree).weights().length))
                .containsExactly(1, 1, 3, 6, 6, 7, 12, 15, 16, 19, 25, 28, 33, 49);
        assertThat(IntStream.rangeClosed(0, 11)
                        .map(degree -> Simplex.cubature(3, degree).weights().length))
                .containsExactly(1, 1, 4, 8, 14, 14, 24, 35, 46, 125, 216, 216);
    }

    /** Above the rule's degree the sum is inexact, so only symmetry makes it the same in every numbering. */
    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aLowDegreeRuleDoesNotDependOnTheNumberingOfTheVertices(int dimension) {
        int[] powers = Arrays.copyOf(new int[] {9, 4, 1}, dimension);
        for (int degree = 0; degree <= 8; degree++) {
            Rule rule = Simplex.cubature(dimension, degree);
            double[] weights = rule.weights();
            double[][] points = rule.coordinates();
            double expected = sum(weights.length, q -> weights[q] * monomial(powers, points, q));
            for (int vertex = 0; vertex < dimension; vertex++) {
                double[][] mirrored = rule.coordinates();
                Arrays.setAll(mirrored[vertex], q -> 1 - sum(dimension, d -> points[d][q]));
                assertThat(sum(weights.length, q -> weights[q] * monomial(powers, mirrored, q)))
                        .isCloseTo(expected, within(1e-13 * expected));
            }
        }
    }

    @Test
    void nodesRunThroughXThenYThenZ() {
        assertThat(Simplex.nodes(2, 2)).isDeepEqualTo(new double[][] {{0, 0.5, 1, 0, 0.5, 0}, {0, 0, 0, 0.5, 0.5, 1}});
        assertThat(Simplex.nodes(3, 2)).isDeepEqualTo(new double[][] {
            {0, 0.5, 1, 0, 0.5, 0, 0, 0.5, 0, 0},
            {0, 0, 0, 0.5, 0.5, 1, 0, 0, 0.5, 0},
            {0, 0, 0, 0, 0, 0, 0.5, 0.5, 0.5, 1}
        });
        assertThat(Simplex.nodes(2, 0)).isDeepEqualTo(new double[][] {{1.0 / 3}, {1.0 / 3}});
        assertThat(Simplex.nodes(3, 0)).isDeepEqualTo(new double[][] {{0.25}, {0.25}, {0.25}});
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void eachPolynomialIsOneAtItsOwnNodeAndZeroAtTheOthers(int dimension) {
        for (int degree = 0; degree <= LAGRANGE_DEGREE; degree++) {
            int count = monomials(dimension, degree).size();
            Matrix identity = new Matrix(count, count, (row, column) -> row == column ? 1 : 0);
            assertThat(Simplex.values(dimension, degree, Simplex.nodes(dimension, degree))
                            .toArray())
                    .containsExactly(identity.toArray(), within(1e-13));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void randomPolynomialsAndTheirGradientsAreReproduced(int dimension) {
        int count = 17;
        for (int degree = 0; degree <= LAGRANGE_DEGREE; degree++) {
            List<int[]> terms = monomials(dimension, degree);
            double[] c = random.doubles(terms.size(), -1, 1).toArray();
            double[][] nodes = Simplex.nodes(dimension, degree);
            double[][] points = new double[dimension][];
            Arrays.setAll(points, _ -> random.doubles(count, 0, 1.0 / dimension).toArray());
            double[] u = table(c.length, node -> sum(c.length, t -> c[t] * monomial(terms.get(t), nodes, node)));

            assertThat(times(Simplex.values(dimension, degree, points), u))
                    .containsExactly(
                            table(count, q -> sum(c.length, t -> c[t] * monomial(terms.get(t), points, q))),
                            within(1e-13));
            double[] gradients = table(
                    dimension * count,
                    row -> sum(c.length, t -> c[t] * derivative(terms.get(t), row / count, points, row % count)));
            assertThat(times(Simplex.gradients(dimension, degree, points), u))
                    .containsExactly(gradients, within(1e-12));
        }
    }

    @Test
    void aBadDimensionDegreeOrShapeIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Simplex.cubature(1, 2))
                .withMessageContaining("2 or 3, not 1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Simplex.cubature(3, 21))
                .withMessageContaining("0 to 20, not 21");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Simplex.nodes(2, -1))
                .withMessageContaining("not -1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Simplex.values(3, 1, new double[2][4]))
                .withMessageContaining("3 arrays");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Simplex.gradients(2, 1, new double[][] {{0.1, 0.2}, {0.3}}))
                .withMessageContaining("[2, 1]");
    }

    private static List<int[]> monomials(int dimension, int degree) {
        if (dimension == 0) {
            return List.of(new int[0]);
        }
        List<int[]> all = new ArrayList<>();
        for (int last = 0; last <= degree; last++) {
            for (int[] others : monomials(dimension - 1, degree - last)) {
                int[] powers = Arrays.copyOf(others, dimension);
                powers[dimension - 1] = last;
                all.add(powers);
            }
        }
        return all;
    }

    private static double monomial(int[] powers, double[][] points, int point) {
        double product = 1;
        for (int d = 0; d < powers.length; d++) {
            product *= Math.pow(points[d][point], powers[d]);
        }
        return product;
    }

    private static double derivative(int[] powers, int direction, double[][] points, int point) {
        int[] lowered = powers.clone();
        lowered[direction] = Math.max(0, powers[direction] - 1);
        return powers[direction] * monomial(lowered, points, point);
    }

    private static double factorial(int n) {
        return n == 0 ? 1 : n * factorial(n - 1);
    }

    private static double[] times(Matrix matrix, double[] u) {
        assertThat(matrix.columns()).isEqualTo(u.length);
        return table(matrix.rows(), row -> sum(u.length, column -> matrix.at(row, column) * u[column]));
    }

    private static double[] table(int count, IntToDoubleFunction entry) {
        return IntStream.range(0, count).mapToDouble(entry).toArray();
    }

    private static double sum(int count, IntToDoubleFunction term) {
        return IntStream.range(0, count).mapToDouble(term).sum();
    }
}
