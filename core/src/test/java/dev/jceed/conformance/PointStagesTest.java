package dev.jceed.conformance;

import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.INTERP;
import static dev.jceed.conformance.Numbers.assertClose;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Eval;
import dev.jceed.Operator;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import dev.jceed.Stages;
import dev.jceed.testing.BackendTest;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A restriction at points, and a basis at arbitrary points, each by itself. */
class PointStagesTest {
    private static final int[] STARTS = {0, 2, 5, 6};
    private static final int[] NUMBERS = {3, 4, 5, 6, 0, 1};

    /** Point 2 lies in no cell. */
    private static final Restriction ROTATED = Restriction.atPoints(2, 7, STARTS, NUMBERS);

    private final Random random = new Random(230);
    private final double[] data = Numbers.random(random, 14);

    @Test
    @Tag("t230")
    @Tag("t233")
    void aRestrictionAtPointsTellsItsSizes() {
        assertThat(ROTATED)
                .hasToString("at-points restriction of 14 entries to 3 elements of up to 3 points with 2 components");
        assertThat(IntStream.range(0, 3).map(ROTATED::nodesIn)).containsExactly(2, 3, 1);
        assertThat(ROTATED.nodesPerElement()).isEqualTo(3);
        assertThat(ROTATED.elementVectorLength()).isEqualTo(12);
    }

    @BackendTest
    @Tag("t231")
    @Tag("t232")
    void aGatherListsTheCellsPointsInTurnAndItsTransposeAddsThemBack(Ceed ceed) {
        CeedVector atPoints = ceed.vector(data);
        CeedVector byCell = ceed.vector(ROTATED.elementVectorLength());
        Stages.gather(ceed, ROTATED).build().apply(atPoints, byCell);
        assertThat(byCell.toArray()).isEqualTo(of(NUMBERS));

        Stages.scatter(ceed, ROTATED).build().add(byCell, atPoints);
        double[] expected = Numbers.times(2, data);
        System.arraycopy(data, 4, expected, 4, 2);
        assertThat(atPoints.toArray()).isEqualTo(expected);
    }

    @BackendTest
    @Tag("t233")
    @Tag("t234")
    void aRestrictionOfOneCellReadsAndChangesOnlyThatCellsPoints(Ceed ceed) {
        for (int cell = 0; cell < 3; cell++) {
            int[] own = Arrays.copyOfRange(NUMBERS, STARTS[cell], STARTS[cell + 1]);
            Restriction one = Restriction.atPoints(2, 7, new int[] {0, own.length}, own);
            CeedVector atPoints = ceed.vector(data);
            CeedVector inCell = ceed.vector(one.elementVectorLength());
            Stages.gather(ceed, one).build().apply(atPoints, inCell);
            assertThat(inCell.toArray()).isEqualTo(of(own));

            Stages.scatter(ceed, one).build().add(inCell, atPoints);
            double[] expected = data.clone();
            Arrays.stream(own).flatMap(p -> IntStream.of(2 * p, 2 * p + 1)).forEach(i -> expected[i] *= 2);
            assertThat(atPoints.toArray()).isEqualTo(expected);
        }
    }

    private double[] of(int[] points) {
        return Arrays.stream(points)
                .mapToObj(p -> Arrays.copyOfRange(data, 2 * p, 2 * p + 2))
                .flatMapToDouble(Arrays::stream)
                .toArray();
    }

    @BackendTest
    @Tag("t350")
    @Tag("t353")
    @Tag("t355")
    @Tag("t364")
    @Tag("t365")
    void onALineValuesAndSlopesAreExactForPolynomialsAndHaveTheirAdjoints(Ceed ceed) {
        checkPolynomials(ceed, Basis.lagrange(1, 4, Quadrature.gauss(5)), 1, INTERP, GRAD);
    }

    @BackendTest
    @Tag("t351")
    @Tag("t352")
    @Tag("t354")
    void onASquareValuesOfThreeComponentsAreExactAtDegreeEightAndHaveTheirAdjoint(Ceed ceed) {
        checkPolynomials(ceed, Basis.lagrange(2, 8, Quadrature.gauss(10)), 3, INTERP);
    }

    @BackendTest
    @Tag("t356")
    @Tag("t357")
    @Tag("t365")
    void inACubeGradientsAreExactEvenIfTheBasisHasFewerPointsThanNodesAndHaveTheirAdjoint(Ceed ceed) {
        checkPolynomials(ceed, Basis.lagrange(3, 3, Quadrature.gauss(2)), 2, GRAD);
    }

    @BackendTest
    void aBasisFromAUsersTablesIsEvaluatedBetweenItsPoints(Ceed ceed) {
        Basis lagrange = Basis.lagrange(1, 4, Quadrature.gauss(5));
        Basis tables = Basis.tensor(1, Quadrature.gauss(5), lagrange.table(INTERP), lagrange.table(GRAD));
        Cloud cloud = new Cloud(random, 1, 3);
        Product function = new Product(random, lagrange);
        CeedVector slopes = ceed.vector(cloud.pointCount);
        Stages.evaluateAt(ceed, tables, GRAD, 1, cloud.points, ceed.vector(cloud.coordinates))
                .build()
                .apply(ceed.vector(function.atNodes()), slopes);
        double[] expected = new double[cloud.pointCount];
        IntStream.range(0, 3).map(i -> cloud.number(0, i)).forEach(p -> expected[p] = function.at(cloud.place(p), 0));
        assertClose("the slopes", slopes.toArray(), expected);
    }

    private void checkPolynomials(Ceed ceed, Basis basis, int components, Eval... evals) {
        Cloud cloud = new Cloud(random, basis.dimension(), 4, 1);
        CeedVector places = ceed.vector(cloud.coordinates);
        Product[] functions = new Product[cloud.cells() * components];
        Arrays.setAll(functions, _ -> new Product(random, basis));
        double[] nodal = Arrays.stream(functions)
                .flatMapToDouble(f -> Arrays.stream(f.atNodes()))
                .toArray();
        for (Eval eval : evals) {
            int slots = basis.size(eval) * components;
            double[] expected = new double[cloud.pointCount * slots];
            for (int cell = 0; cell < cloud.cells(); cell++) {
                for (int i = 0; i < cloud.points.nodesIn(cell) * slots; i++) {
                    int number = cloud.number(cell, i / slots);
                    int slot = i % slots;
                    expected[number * slots + slot] = functions[cell * components + slot % components].at(
                            cloud.place(number), eval == GRAD ? slot / components : -1);
                }
            }
            CeedVector nodes = ceed.vector(nodal);
            CeedVector atPoints = ceed.vector(expected.length);
            Stages.evaluateAt(ceed, basis, eval, components, cloud.points, places)
                    .build()
                    .apply(nodes, atPoints);
            assertClose(eval + " at the points", atPoints.toArray(), expected);

            // With these loads no term of the product cancels another.
            double[] loads = Entries.random(random, expected.length);
            Arrays.setAll(loads, i -> Math.copySign(loads[i], expected[i]));
            atPoints.copyFrom(loads);
            Operator transpose = Stages.evaluateAtTransposed(ceed, basis, eval, components, cloud.points, places)
                    .build();
            transpose.apply(atPoints, nodes);
            assertClose("the adjoint", Numbers.dot(nodes.toArray(), nodal), Numbers.dot(loads, expected));
            transpose.add(atPoints, nodes);
            assertClose("added", Numbers.dot(nodes.toArray(), nodal), 2 * Numbers.dot(loads, expected));
        }
    }

    /** A product of random polynomials of the basis's degree, one for each direction. */
    private static final class Product {
        private final Basis basis;
        private final double[][] coefficients;

        Product(Random random, Basis basis) {
            this.basis = basis;
            coefficients = new double[basis.dimension()][];
            Arrays.setAll(coefficients, _ -> Numbers.random(random, basis.degree() + 1));
        }

        /** Differentiated in one direction, unless that is -1. */
        double at(double[] x, int direction) {
            double product = 1;
            for (int d = 0; d < x.length; d++) {
                double value = 0;
                double slope = 0;
                for (double coefficient : coefficients[d]) {
                    slope = slope * x[d] + value;
                    value = value * x[d] + coefficient;
                }
                product *= d == direction ? slope : value;
            }
            return product;
        }

        double[] atNodes() {
            double[] line = basis.nodes1d();
            double[] values = new double[basis.nodeCount()];
            Arrays.setAll(values, node -> {
                double[] x = new double[basis.dimension()];
                Arrays.setAll(x, d -> line[DenseBasis.digit(node, d, line.length)]);
                return at(x, -1);
            });
            return values;
        }
    }
}
