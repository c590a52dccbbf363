package dev.jceed.conformance;

import static dev.jceed.Eval.CURL;
import static dev.jceed.Eval.DIV;
import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.INTERP;
import static dev.jceed.Eval.WEIGHT;
import static dev.jceed.conformance.Numbers.assertClose;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.Basis;
import dev.jceed.Eval;
import dev.jceed.Quadrature;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a basis says of itself. */
class BasisTablesTest {
    private final Random random = new Random(6);

    @Test
    @Tag("t300")
    @Tag("t310")
    void theCubicTablesMatchTheirClosedForms() {
        Basis collocated = Basis.lagrange(1, 3, Quadrature.gaussLobatto(4));
        Basis gauss = Basis.lagrange(1, 3, Quadrature.gauss(4));
        double root = Math.sqrt(5);
        double[] firstRows = {
            -3, 1.25 * (1 + root), 1.25 * (1 - root), 0.5, -(1 + root) / 4, 0, root / 2, (1 - root) / 4
        };

        assertThat(collocated.table(INTERP))
                .usingComparatorWithPrecision(0.)
                .containsExactly(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
        assertClose("the derivatives", Arrays.copyOf(collocated.table(GRAD), 8), firstRows);
        for (Eval eval : List.of(INTERP, GRAD)) {
            assertClose(
                    eval + " at Gauss points", gauss.table(eval), Applied.joined(DenseBasis.tabulate(gauss, eval)[0]));
        }
    }

    @Test
    void tensorTablesMultiplyOutWithXFastest() {
        Quadrature rule = Quadrature.of(1, new double[] {0.5, -0.5}, new double[] {23, 29});
        Basis basis = Basis.tensor(2, rule, new double[] {2, 3, 5, 7}, new double[] {11, 13, 17, 19});

        assertThat(basis.table(INTERP)).containsExactly(4, 6, 6, 9, 10, 14, 15, 21, 10, 15, 14, 21, 25, 35, 35, 49);
        assertThat(basis.table(GRAD))
                .containsExactly(
                        22, 26, 33, 39, 34, 38, 51, 57, 55, 65, 77, 91, 85, 95, 119, 133, // along x
                        22, 33, 26, 39, 55, 77, 65, 91, 34, 51, 38, 57, 85, 119, 95, 133);
        assertThat(basis.table(WEIGHT)).containsExactly(529, 667, 667, 841);
        assertThat(basis).hasToString("2D tensor basis with 4 nodes on 2 given points a direction");
    }

    @Test
    @Tag("t320")
    void aTabulatedTriangleHasTheTablesOfTheReadyMadeOne() {
        Basis tabulated = QuadraticTriangle.basis();
        Basis ready = Basis.triangle(2, tabulated.quadrature());

        assertThat(ready.nodes()).isEqualTo(QuadraticTriangle.nodes());
        for (Eval eval : List.of(INTERP, GRAD, WEIGHT)) {
            assertClose(eval.name(), ready.table(eval), tabulated.table(eval));
        }
        assertThat(tabulated).hasToString("2D H1 basis with 6 nodes on 4 given points");
        assertThat(ready).hasToString("2D Lagrange triangle of degree 2 on 4 given points");
    }

    @Test
    @Tag("t330")
    @Tag("t331")
    void anHdivBasisKeepsACopyOfItsTables() {
        double[] interp = RandomBases.table(random, 2, 9, 8);
        double[] div = RandomBases.table(random, 1, 9, 8);
        Basis basis = Basis.hdiv(RandomBases.rule(random, 2, 9), interp, div);

        assertKeeps(basis, INTERP, interp);
        assertKeeps(basis, DIV, div);
        assertThat(List.of(INTERP, GRAD, DIV, CURL, WEIGHT)).map(basis::size).containsExactly(2, 0, 1, 0, 1);
        assertThat(basis).hasToString("2D H(div) basis with 8 nodes on 9 given points");
    }

    @Test
    @Tag("t340")
    @Tag("t341")
    @Tag("t342")
    void anHcurlBasisKeepsACopyOfItsTablesAndItsCurlIsAVectorOnlyIn3d() {
        double[] interp = RandomBases.table(random, 2, 4, 8);
        double[] curl = RandomBases.table(random, 1, 4, 8);
        Basis basis = Basis.hcurl(RandomBases.rule(random, 2, 4), interp, curl);

        assertKeeps(basis, INTERP, interp);
        assertKeeps(basis, CURL, curl);
        assertThat(List.of(INTERP, GRAD, DIV, CURL)).map(basis::size).containsExactly(2, 0, 0, 1);
        assertThat(List.of(INTERP, CURL))
                .map(RandomBases.hcurl(random, 3, 6, 4)::size)
                .containsExactly(3, 3);
        assertThat(basis).hasToString("2D H(curl) basis with 8 nodes on 4 given points");
    }

    @Test
    void basesFromTheSameTablesAreEqualOnlyIfTheyAreOfOneKind() {
        Basis basis = RandomBases.hdiv(new Random(1), 2, 8, 4);

        assertThat(basis)
                .isEqualTo(RandomBases.hdiv(new Random(1), 2, 8, 4))
                .hasSameHashCodeAs(RandomBases.hdiv(new Random(1), 2, 8, 4))
                .isNotIn(RandomBases.hcurl(new Random(1), 2, 8, 4), RandomBases.hdiv(new Random(2), 2, 8, 4));
    }

    @Test
    void aGivenRuleKeepsACopyOfItsArrays() {
        double[] points = {0.1, 0.2, 0.3, 0.4};
        double[] weights = {2, -3};
        Quadrature rule = Quadrature.of(2, points, weights);
        Arrays.fill(points, 0);
        Arrays.fill(weights, 0);

        assertThat(rule.points()).containsExactly(0.1, 0.2, 0.3, 0.4);
        assertThat(rule.weights()).containsExactly(2, -3);
    }

    @Test
    void theRulesOfSimplicesAreExactToTheirDegree() {
        for (int degree = 0; degree <= 20; degree++) {
            for (Quadrature rule :
                    List.of(Quadrature.triangleOfDegree(degree), Quadrature.tetrahedronOfDegree(degree))) {
                Polynomial function = Polynomial.random(random, rule.dimension(), degree);
                double integral = Numbers.dot(rule.weights(), function.at(rule.dimension(), rule.points()));

                assertClose("degree " + degree + " on " + rule, integral, function.overSimplex(rule.dimension()));
            }
        }
    }

    private static void assertKeeps(Basis basis, Eval eval, double[] given) {
        double[] original = given.clone();
        Arrays.fill(given, 0);
        Arrays.fill(basis.table(eval), 0);

        assertThat(basis.table(eval)).isEqualTo(original);
    }
}
