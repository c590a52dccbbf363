package dev.jceed;

import static dev.jceed.Eval.NONE;
import static dev.jceed.Points.along;
import static dev.jceed.Points.evaluate;
import static dev.jceed.Points.jacobian;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.internal.ir.Op;
import dev.jceed.internal.physics.PhysicsBody;
import dev.jceed.internal.physics.PhysicsBody.Variation;
import dev.jceed.internal.physics.PhysicsFault;
import dev.jceed.testing.PhysicsCorpus;
import dev.jceed.testing.PhysicsCorpus.Case;
import dev.jceed.testing.TaylorBodies;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Jacobians against differences of the lambda and against derivatives in closed form. */
class LinearizedPhysicsTest {
    static final List<Case> TAYLOR = TaylorBodies.cases();
    static final List<Case> AT_ZERO = TaylorBodies.smoothAtZero();
    static final List<Case> FAULTING = PhysicsCorpus.faulting();
    static final List<Case> ALL =
            Stream.concat(TAYLOR.stream(), PhysicsCorpus.cases().stream()).toList();

    /** A body that rounds to float is a staircase at the scale of a difference. */
    static final List<Case> IN_DOUBLES =
            ALL.stream().filter(body -> !body.toString().equals("floats")).toList();

    private final Random random = new Random(5);

    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Step(double shift, int order, double[] table) {}

    @ParameterizedTest
    @FieldSource("TAYLOR")
    void theTaylorRemainderIsOfSecondOrder(Case body) {
        for (int i = 0; i < 20; i++) {
            assertSecondOrder(body, PhysicsCorpus.input(random));
        }
    }

    @ParameterizedTest
    @FieldSource("AT_ZERO")
    void theTaylorRemainderIsOfSecondOrderAtTheZeroState(Case body) {
        assertSecondOrder(body, new double[6]);
        assertSecondOrder(body, new double[] {-0.0, 0, -0.0, -0.0, 0, -0.0});
    }

    /** Differences say nothing near a jump, so only those that agree at two steps count. */
    @ParameterizedTest
    @FieldSource("IN_DOUBLES")
    void aJacobianAgreesWithCentralDifferencesWhereverTheyConverge(Case body) {
        PhysicsBody physics = body.function().definition.physics();
        PhysicsBody jacobian = jacobian(body.function());
        int compared = 0;
        for (int i = 0; i < 30; i++) {
            double[] x = PhysicsCorpus.input(random);
            double[] dx = Points.random(random, 6);
            double[] coarse = difference(physics, x, dx, 1.7e-5);
            double[] fine = difference(physics, x, dx, 1e-6);
            double[] dy = evaluate(jacobian, x, dx);
            double[] y = evaluate(physics, x);
            for (int slot = 0; slot < dy.length; slot++) {
                double tolerance = 1e-7 * (1 + Math.abs(fine[slot]));
                if (Math.abs(coarse[slot] - fine[slot]) < tolerance && Math.abs(y[slot]) < 1e4) {
                    assertThat(dy[slot]).as("slot %d", slot).isCloseTo(fine[slot], within(100 * tolerance));
                    compared++;
                }
            }
        }
        assertThat(compared).isPositive();
        assertThat(jacobian.nonlinearity(List.of(1), List.of(2))).isEmpty();
    }

    @ParameterizedTest
    @FieldSource("ALL")
    void theCoefficientsOfAJacobianAreItsActionOnUnitVectors(Case body) {
        PhysicsBody jacobian = jacobian(body.function());
        PhysicsBody matrix = Points.matrix(jacobian);
        for (int i = 0; i < 5; i++) {
            double[] x = PhysicsCorpus.input(random);
            double[] entries = evaluate(matrix, x);
            for (int column = 0; column < 6; column++) {
                double[] unit = new double[6];
                unit[column] = 1;
                double[] dy = evaluate(jacobian, x, unit);
                for (int row = 0; row < dy.length; row++) {
                    assertThat(entries[6 * row + column]).isCloseTo(dy[row], within(1e-13 * (1 + Math.abs(dy[row]))));
                }
            }
        }
    }

    @Test
    @Tag("extended")
    void thePrintedSourceOfDerivedPhysicsAgreesWithItsInterpreter(@TempDir Path folder) throws Exception {
        List<PhysicsBody> derived = Stream.concat(
                        ALL.stream().map(body -> jacobian(body.function())),
                        TAYLOR.stream().map(body -> Points.matrix(jacobian(body.function()))))
                .toList();
        HostCompiledPhysics compiled = new HostCompiledPhysics(
                derived.stream().map(PhysicsBody::program).toList(), folder);
        for (PhysicsBody physics : derived) {
            for (int i = 0; i < 10; i++) {
                double[] x = Points.join(PhysicsCorpus.input(random), Points.random(random, 6));
                double[] expected = evaluate(physics, x);
                double[] actual = new double[expected.length];
                assertThat(compiled.run(physics.program(), physics.defaults(), x, actual))
                        .isZero();
                for (int slot = 0; slot < actual.length; slot++) {
                    assertThat(actual[slot]).isCloseTo(expected[slot], within(1e-12 * (1 + Math.abs(expected[slot]))));
                }
            }
        }
    }

    @ParameterizedTest
    @FieldSource("FAULTING")
    void aJacobianAndItsCoefficientsFailAsTheBodyDoes(Case body) {
        double[] x = PhysicsCorpus.input(random);
        x[0] = 2.5;
        PhysicsFault fault = catchThrowableOfType(
                PhysicsFault.class, () -> evaluate(body.function().definition.physics(), x));
        PhysicsBody jacobian = jacobian(body.function());
        for (PhysicsBody derived : List.of(jacobian, Points.matrix(jacobian))) {
            assertThatThrownBy(() -> evaluate(derived, x, x))
                    .isInstanceOf(PhysicsFault.class)
                    .hasMessage(fault.getMessage());
        }
    }

    @Test
    void theSlopesAtKinksAreTheDocumentedOnes() {
        PhysicsBody jacobian = jacobian(QFunction.named("kinks")
                .input("x", 2, NONE)
                .output("y", 12, NONE)
                .body((x, y) -> {
                    y[0] = Math.abs(x[0]);
                    y[1] = Math.copySign(Math.abs(x[0]), x[0]);
                    y[2] = Math.min(x[0], x[1]);
                    y[3] = Math.max(x[1], x[0]);
                    y[4] = Math.floor(x[0]) + (double) Math.round(x[1]);
                    y[5] = Math.sqrt(x[0]) + Math.cbrt(x[1]);
                    y[6] = Math.hypot(x[0], x[1]) + Math.atan2(x[0], x[1]);
                    y[7] = Math.asin(1 + x[0]) + Math.acos(x[1] - 1);
                    y[8] = Math.pow(x[0], 1 + x[1]);
                    y[9] = Math.pow(x[0], 0.3) + Math.pow(x[1], 0);
                    y[10] = x[0] > 0 ? 5 * x[0] : 7 * x[0];
                    y[11] = (float) x[1];
                }));
        assertThat(evaluate(jacobian, new double[] {-0.0, 0, 2, 3}))
                .containsExactly(new double[] {0, 2, 2.5, 2.5, 0, 0, 0, 0, 2, 0, 14, 3}, within(0.0));
    }

    @Test
    void aPassiveInputVariesAsAParameterTimesAnActiveOne() {
        PhysicsBody physics = QFunction.named("implicit step")
                .parameters(new Step(2.5, 1, new double[] {0, 7}))
                .input("rate", 2, NONE)
                .output("stress", 1, NONE)
                .input("u", 2, NONE)
                .output("v", 1, NONE)
                .input("w", 1, NONE)
                .body((step, rate, stress, u, v, w) -> {
                    stress[0] = Math.exp(u[0]);
                    v[0] = w[0] * rate[1] * u[0] + rate[0];
                })
                .definition
                .physics();
        int shift = physics.layout().slotOfDouble("shift");
        PhysicsBody jacobian = physics.linearize(List.of(4, 2), List.of(3), List.of(new Variation(0, 2, shift)));
        double[] rate = Points.random(random, 2);
        double[] u = Points.random(random, 2);
        double[] du = Points.random(random, 2);
        double[] w = Points.random(random, 1);
        double[] dw = Points.random(random, 1);
        double expected = dw[0] * rate[1] * u[0] + w[0] * (2.5 * du[1] * u[0] + rate[1] * du[0]) + 2.5 * du[0];
        assertThat(evaluate(jacobian, rate, u, w, dw, du)).containsExactly(new double[] {expected}, within(1e-14));
        assertThat(Points.count(jacobian, Op.EXP)).isZero();
        assertThat(jacobian.layout()).isSameAs(physics.layout());

        assertThat(physics.layout().slotOfDouble("table[1]")).isEqualTo(3);
        for (String name : List.of("order", "table", "nothing")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> physics.layout().slotOfDouble(name))
                    .withMessageContainingAll("'" + name + "'", "The names are shift");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> physics.linearize(List.of(2), List.of(3), List.of(new Variation(4, 2, shift))))
                .withMessageContaining("'w' has size 1");
    }

    @Test
    void aJacobianCanBeLinearisedAgain() {
        PhysicsBody first = jacobian(scalar((x, y) -> y[0] = Math.sin(x[0]) * x[0]));
        PhysicsBody second = first.linearize(List.of(0), List.of(2), List.of());
        assertThat(evaluate(second, new double[] {0.7, 2, 3})[0])
                .isCloseTo(6 * (2 * Math.cos(0.7) - 0.7 * Math.sin(0.7)), within(1e-14));
    }

    @Test
    void whatDoesNotVaryGetsNoTangentCode() {
        PhysicsBody source = Gallery.poisson(3, 1).definition.physics();
        PhysicsBody jacobian = source.linearize(List.of(0), List.of(2), List.of());
        assertThat(jacobian.program().operationCount())
                .isLessThanOrEqualTo(source.program().operationCount());
        assertThat(jacobian.program().reads(0)).isFalse();
    }

    @Test
    void aNeoHookeanJacobianIsItsClosedFormAtAboutItsCost() {
        PhysicsBody stress = QFunction.named("stress")
                .input("f", 9, NONE)
                .output("p", 9, NONE)
                .body((f, p) -> {
                    double[] g = inverseTranspose(f);
                    double pressure = 3 * Math.log(determinant(f)) - 2;
                    Arrays.setAll(p, k -> 2 * f[k] + pressure * g[k]);
                })
                .definition
                .physics();
        PhysicsBody closedForm = QFunction.named("closed form")
                .input("f", 9, NONE)
                .input("df", 9, NONE)
                .output("dp", 9, NONE)
                .body((f, df, dp) -> {
                    double[] g = inverseTranspose(f);
                    double pressure = 3 * Math.log(determinant(f)) - 2;
                    double[] m = new double[9];
                    Arrays.setAll(m, k -> dot(g, k - k % 3, 1, df, k % 3 * 3, 1));
                    double trace = 3 * (m[0] + m[4] + m[8]);
                    Arrays.setAll(dp, k -> 2 * df[k] + trace * g[k] - pressure * dot(m, k - k % 3, 1, g, k % 3, 3));
                })
                .definition
                .physics();
        PhysicsBody jacobian = stress.linearize(List.of(0), List.of(1), List.of());
        double[] f = along(new double[] {1, 0, 0, 0, 1, 0, 0, 0, 1}, 0.2, Points.random(random, 9));
        double[] df = Points.random(random, 9);
        assertThat(evaluate(jacobian, f, df)).containsExactly(evaluate(closedForm, f, df), within(1e-13));
        assertThat(jacobian.program().operationCount())
                .isLessThanOrEqualTo(closedForm.program().operationCount() * 11 / 10);
    }

    @Test
    void derivedPhysicsNoticesAChangedConstant() {
        double[] factor = {2};
        PhysicsBody jacobian = jacobian(scalar((x, y) -> y[0] = factor[0] * x[0] * x[0]));
        jacobian.checkConstants();
        factor[0] = 3;
        assertThatIllegalStateException().isThrownBy(jacobian::checkConstants);
    }

    private static double dot(double[] a, int i, int aStride, double[] b, int j, int bStride) {
        return a[i] * b[j] + a[i + aStride] * b[j + bStride] + a[i + 2 * aStride] * b[j + 2 * bStride];
    }

    private static double cofactor(double[] f, int k) {
        int i = (k / 3 + 1) % 3 * 3;
        int j = (k / 3 + 2) % 3 * 3;
        return f[i + (k + 1) % 3] * f[j + (k + 2) % 3] - f[i + (k + 2) % 3] * f[j + (k + 1) % 3];
    }

    private static double determinant(double[] f) {
        return f[0] * cofactor(f, 0) + f[1] * cofactor(f, 1) + f[2] * cofactor(f, 2);
    }

    private static double[] inverseTranspose(double[] f) {
        double[] g = new double[9];
        Arrays.setAll(g, k -> cofactor(f, k) * (1 / determinant(f)));
        return g;
    }

    private static QFunction scalar(Body.Of2 body) {
        return QFunction.named("scalar")
                .input("x", 1, NONE)
                .output("y", 1, NONE)
                .body(body);
    }

    private void assertSecondOrder(Case body, double[] x) {
        PhysicsBody physics = body.function().definition.physics();
        double[] dx = Points.random(random, 6);
        double[] y = evaluate(physics, x);
        double[] dy = evaluate(jacobian(body.function()), x, dx);
        double[] remainders = Stream.of(1e-4, 1e-5)
                .mapToDouble(h -> Arrays.stream(along(evaluate(physics, along(x, h, dx)), -1, along(y, h, dy)))
                        .map(Math::abs)
                        .sum())
                .toArray();
        assertThat(Math.log10(remainders[0] / remainders[1])).isCloseTo(2, within(0.05));
    }

    private static double[] difference(PhysicsBody physics, double[] x, double[] dx, double h) {
        double[] change = along(evaluate(physics, along(x, h, dx)), -1, evaluate(physics, along(x, -h, dx)));
        return Arrays.stream(change).map(value -> value / (2 * h)).toArray();
    }
}
