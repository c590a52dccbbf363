package dev.jceed.conformance;

import static dev.jceed.Eval.CURL;
import static dev.jceed.Eval.DIV;
import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.INTERP;
import static dev.jceed.Eval.WEIGHT;
import static dev.jceed.conformance.Applied.evaluate;
import static dev.jceed.conformance.Applied.joined;
import static dev.jceed.conformance.Applied.transpose;
import static dev.jceed.conformance.Numbers.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.Eval;
import dev.jceed.Quadrature;
import dev.jceed.Stages;
import dev.jceed.testing.BackendTest;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Bases applied by themselves. A GPU takes each tensor basis in one dimension, and the CPU in all. */
class BasisStageTest {
    /** More than one block takes, and a prime. */
    private static final int ELEMENTS = 37;

    private final Random random = new Random(5);

    @BackendTest
    @Tag("t313")
    void aSmoothFunctionIsInterpolatedCloselyByTenNodesADirection(Ceed ceed) {
        dimensions(ceed, 2).forEach(dimension -> assertNearTanh(ceed, dimension, 10));
    }

    @BackendTest
    @Tag("t318")
    void anElementMayHaveMoreNodesThanABlockHasThreads(Ceed ceed) {
        dimensions(ceed, 3).forEach(dimension -> assertNearTanh(ceed, dimension, 11));
    }

    @BackendTest
    @Tag("t314")
    @Tag("t361")
    void withMorePointsThanNodesTheGradientIsExactAndItsTransposeCanAdd(Ceed ceed) {
        dimensions(ceed, 2).forEach(d -> assertGradient(ceed, Basis.lagrange(d, 7, Quadrature.gauss(10))));
    }

    @BackendTest
    @Tag("t315")
    void onItsOwnNodesTheGradientIsExactAndSoIsItsTranspose(Ceed ceed) {
        dimensions(ceed, 1).forEach(d -> assertGradient(ceed, Basis.lagrange(d, 7, Quadrature.gaussLobatto(8))));
    }

    @BackendTest
    @Tag("t316")
    void withFewerPointsThanNodesTheGradientIsExactAndSoIsItsTranspose(Ceed ceed) {
        dimensions(ceed, 3).forEach(d -> assertGradient(ceed, Basis.lagrange(d, 7, Quadrature.gauss(7))));
    }

    @BackendTest
    @Tag("t360")
    void theTransposeOfTheWeightsAddedTwiceIsTwiceTheVolume(Ceed ceed) {
        dimensions(ceed, 2).forEach(dimension -> {
            Basis basis = Basis.lagrange(dimension, 7, Quadrature.gauss(10));
            double[] once = transpose(ceed, basis, INTERP, 1, basis.table(WEIGHT));
            double[] twice = Applied.addedTo(
                    ceed, Stages.evaluateTransposed(ceed, basis, INTERP, 1, 1), basis.table(WEIGHT), once);

            assertClose("the volume", Arrays.stream(twice).sum(), 2 * Math.pow(2, dimension));
            assertProducts(ceed, basis, INTERP, 1, flat(DenseBasis.tabulate(basis, INTERP)));
        });
    }

    @BackendTest
    @Tag("t321")
    @Tag("t322")
    @Tag("t323")
    @Tag("t362")
    void aTabulatedTriangleInterpolatesDifferentiatesAndIntegratesQuadratics(Ceed ceed) {
        Basis basis = QuadraticTriangle.basis();
        double[] points = basis.quadrature().points();
        Polynomial[] functions = new Polynomial[3];
        Arrays.setAll(functions, _ -> Polynomial.random(random, 2, 2));
        double[] nodal = sample(functions, -1, QuadraticTriangle.nodes());
        double[] weights = joined(basis.table(WEIGHT), basis.table(WEIGHT), basis.table(WEIGHT));

        assertClose("the values", evaluate(ceed, basis, INTERP, 3, nodal), sample(functions, -1, points));
        assertClose(
                "the gradients",
                evaluate(ceed, basis, GRAD, 3, nodal),
                joined(sample(functions, 0, points), sample(functions, 1, points)));
        double[] once = transpose(ceed, basis, INTERP, 3, weights);
        double[] twice = Applied.addedTo(ceed, Stages.evaluateTransposed(ceed, basis, INTERP, 1, 3), weights, once);
        assertClose(
                "twice the integrals",
                Numbers.dot(twice, nodal),
                Arrays.stream(functions).mapToDouble(f -> 2 * f.overSimplex(2)).sum());
    }

    @BackendTest
    @Tag("t324")
    @Tag("t325")
    @Tag("t363")
    void aTabulatedGradientIsLaidOutByDirectionThenComponentThenPoint(Ceed ceed) {
        double[] interp = RandomBases.table(random, 1, 4, 6);
        double[] grad = RandomBases.table(random, 2, 4, 6);
        Basis basis = Basis.h1(RandomBases.rule(random, 2, 4), interp, grad);

        assertProducts(ceed, basis, INTERP, 3, interp);
        assertProducts(ceed, basis, GRAD, 3, grad);
    }

    @BackendTest
    @Tag("t331")
    @Tag("t332")
    void anHdivBasisMultipliesByItsTablesAndTheirTransposes(Ceed ceed) {
        double[] interp = RandomBases.table(random, 2, 9, 8);
        double[] div = RandomBases.table(random, 1, 9, 8);
        Basis basis = Basis.hdiv(RandomBases.rule(random, 2, 9), interp, div);

        assertProducts(ceed, basis, INTERP, 3, interp);
        assertProducts(ceed, basis, DIV, 3, div);
    }

    @BackendTest
    @Tag("t341")
    @Tag("t342")
    void anHcurlBasisMultipliesByItsTablesAndTheirTransposes(Ceed ceed) {
        double[] interp = RandomBases.table(random, 2, 4, 8);
        double[] curl = RandomBases.table(random, 1, 4, 8);
        Basis basis = Basis.hcurl(RandomBases.rule(random, 2, 4), interp, curl);

        assertProducts(ceed, basis, INTERP, 3, interp);
        assertProducts(ceed, basis, CURL, 3, curl);
    }

    @BackendTest
    @Tag("t303")
    void anOutputThatIsOneEntryTooShortIsRefused(Ceed ceed) {
        Basis basis = QuadraticTriangle.basis();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Applied.once(ceed, Stages.evaluate(ceed, basis, GRAD, 1, 3), new double[18], 23))
                .withMessageContainingAll("24", "23");
        assertThat(evaluate(ceed, basis, GRAD, 3, new double[0])).isEmpty();
    }

    private static List<Integer> dimensions(Ceed ceed, int onGpu) {
        return Applied.compilesNothing(ceed) ? List.of(1, 2, 3) : List.of(onGpu);
    }

    private static void assertNearTanh(Ceed ceed, int dimension, int side) {
        Basis basis = Basis.lagrange(dimension, side - 1, Quadrature.gauss(side));
        double[] nodal = tanh(dimension, basis.nodes());

        double[] values = evaluate(ceed, basis, INTERP, 1, nodal);

        assertThat(values).containsExactly(tanh(dimension, DenseBasis.points(basis)), within(1e-4));
        double[][] rows = DenseBasis.tabulate(basis, INTERP)[0];
        assertClose(
                "the interpolant",
                values,
                Arrays.stream(rows).mapToDouble(row -> Numbers.dot(row, nodal)).toArray());
    }

    private static double[] tanh(int dimension, double[] points) {
        double[] values = new double[points.length / dimension];
        Arrays.fill(values, 1);
        for (int i = 0; i < points.length; i++) {
            int direction = i / values.length;
            values[i % values.length] *= Math.tanh(points[i] + 0.1 * (direction + 1));
        }
        return values;
    }

    private void assertGradient(Ceed ceed, Basis basis) {
        int dimension = basis.dimension();
        Polynomial function = Polynomial.random(random, dimension, basis.degree());

        assertClose(
                "the gradient",
                evaluate(ceed, basis, GRAD, 1, function.at(dimension, basis.nodes())),
                function.gradientAt(dimension, DenseBasis.points(basis)));
        assertProducts(ceed, basis, GRAD, 1, flat(DenseBasis.tabulate(basis, GRAD)));
    }

    /** Holds the basis, its transpose and the adding form of that against a table, {@code [slot][point][node]}. */
    private void assertProducts(Ceed ceed, Basis basis, Eval eval, int components, double[] table) {
        int elements = basis.isTensor() ? 3 : ELEMENTS;
        int nodes = basis.nodeCount();
        int points = basis.pointCount();
        int slots = table.length / nodes / points * components;
        double[] u = Numbers.random(random, (long) elements * components * nodes);
        double[] w = Numbers.random(random, (long) elements * slots * points);
        double[] forward = new double[w.length];
        double[] back = new double[u.length];
        for (int i = 0; i < w.length; i++) {
            int slot = i / points % slots;
            int first = (i / points / slots * components + slot % components) * nodes;
            for (int n = 0; n < nodes; n++) {
                double entry = table[(slot / components * points + i % points) * nodes + n];
                forward[i] += entry * u[first + n];
                back[first + n] += entry * w[i];
            }
        }

        assertClose(eval + " of the " + basis, evaluate(ceed, basis, eval, components, u), forward);
        assertClose("its transpose", transpose(ceed, basis, eval, components, w), back);
        assertClose(
                "its added transpose",
                Applied.addedTo(ceed, Stages.evaluateTransposed(ceed, basis, eval, elements, components), w, u),
                Numbers.sum(u, back));
    }

    /** As {@code [function][point]}, differentiated along a direction unless that is -1. */
    private static double[] sample(Polynomial[] functions, int direction, double[] points) {
        return IntStream.range(0, functions.length)
                .mapToObj(c -> (direction < 0 ? functions[c] : functions[c].derivative(direction)).at(2, points))
                .flatMapToDouble(Arrays::stream)
                .toArray();
    }

    private static double[] flat(double[][][] table) {
        return joined(Arrays.stream(table).map(Applied::joined).toArray(double[][]::new));
    }
}
