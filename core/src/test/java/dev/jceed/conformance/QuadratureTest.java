package dev.jceed.conformance;

import static java.lang.Math.sqrt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.Quadrature;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class QuadratureTest {
    @Test
    @Tag("t300")
    void smallGaussRulesMatchTheirClosedForms() {
        assertRule(Quadrature.gauss(1), new double[] {0}, 2);
        assertRule(Quadrature.gauss(2), new double[] {-1 / sqrt(3), 1 / sqrt(3)}, 1, 1);
        assertRule(Quadrature.gauss(3), new double[] {-sqrt(0.6), 0, sqrt(0.6)}, 5. / 9, 8. / 9, 5. / 9);
        double near = sqrt((3 - 2 * sqrt(1.2)) / 7);
        double far = sqrt((3 + 2 * sqrt(1.2)) / 7);
        double heavy = (18 + sqrt(30)) / 36;
        assertRule(Quadrature.gauss(4), new double[] {-far, -near, near, far}, 1 - heavy, heavy, heavy, 1 - heavy);
    }

    @Test
    @Tag("t300")
    void smallGaussLobattoRulesMatchTheirClosedForms() {
        assertRule(Quadrature.gaussLobatto(2), new double[] {-1, 1}, 1, 1);
        assertRule(Quadrature.gaussLobatto(3), new double[] {-1, 0, 1}, 1. / 3, 4. / 3, 1. / 3);
        double x = sqrt(0.2);
        assertRule(Quadrature.gaussLobatto(4), new double[] {-1, -x, x, 1}, 1. / 6, 5. / 6, 5. / 6, 1. / 6);
    }

    /** Only one rule of each size and family is so exact, so this pins every point and weight. */
    @Test
    void everyRuleIntegratesChebyshevPolynomialsUpToItsDegree() {
        for (int size = 1; size <= 128; size++) {
            assertExact(Quadrature.gauss(size), 2 * size - 1);
            if (size > 1) {
                Quadrature lobatto = Quadrature.gaussLobatto(size);
                assertExact(lobatto, 2 * size - 3);
                assertThat(lobatto.points()).startsWith(-1).endsWith(1);
            }
        }
    }

    @Test
    void aRuleIsAValueThatHandsOutCopies() {
        Quadrature rule = Quadrature.gauss(3);
        Arrays.fill(rule.points(), 7);
        Arrays.fill(rule.weights(), 7);

        assertThat(rule)
                .isEqualTo(Quadrature.gauss(3))
                .hasSameHashCodeAs(Quadrature.gauss(3))
                .isNotEqualTo(Quadrature.gaussLobatto(3))
                .hasToString("3 Gauss points");
    }

    @Test
    void aSizeOutOfRangeIsRefusedWithTheBound() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Quadrature.gauss(0))
                .withMessage("the number of Gauss points must be at least 1, but is 0");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Quadrature.gaussLobatto(1))
                .withMessage("the number of Gauss-Lobatto points must be at least 2, but is 1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Quadrature.gauss(129))
                .withMessageContaining("at most 128, but is 129");
    }

    private static void assertRule(Quadrature rule, double[] points, double... weights) {
        assertThat(rule.points()).containsExactly(points, within(1e-15));
        assertThat(rule.weights()).containsExactly(weights, within(1e-15));
    }

    private static void assertExact(Quadrature rule, int degree) {
        assertThat(rule.points()).isSorted().doesNotHaveDuplicates().hasSize(rule.pointCount());
        double[] angles = Arrays.stream(rule.points()).map(Math::acos).toArray();
        for (int k = 0; k <= degree; k++) {
            double[] values =
                    Arrays.stream(Numbers.times(k, angles)).map(Math::cos).toArray();
            assertThat(Numbers.dot(rule.weights(), values))
                    .as("T%d by %s", k, rule)
                    .isCloseTo(k % 2 == 1 ? 0 : 2. / (1 - k * k), within(1e-13));
        }
    }
}
