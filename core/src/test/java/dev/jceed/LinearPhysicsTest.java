package dev.jceed;

import static dev.jceed.Eval.NONE;
import static dev.jceed.Points.evaluate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.internal.ir.Op;
import dev.jceed.internal.ir.Statement;
import dev.jceed.internal.physics.PhysicsBody;
import dev.jceed.internal.physics.PhysicsBody.Entry;
import dev.jceed.internal.physics.PhysicsFault;
import dev.jceed.testing.TaylorBodies;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Telling linear physics from the rest, taking its coefficients, and dropping outputs. */
class LinearPhysicsTest {
    private static final List<Integer> U = List.of(0);
    private static final List<Integer> V = List.of(3);

    private final Random random = new Random(7);

    @Test
    void ordinaryLinearPhysicsIsAcceptedAndItsCoefficientsAreWhatProbingGives() {
        PhysicsBody physics = physics((u, q, extra, v) -> {
            double[] work = new double[40];
            int count = 3 + (int) (5 * Math.abs(q[0]));
            double sum = 0;
            for (int i = 0; i < count; i++) {
                work[i + 1] = Math.fma(work[i], q[1], -u[i % 3]);
                sum += work[i + 1] / (2 + q[2]);
            }
            v[0] = sum;
            v[1] = q[1] > 0 ? Math.exp(q[0]) * u[1] - work[count - 1] : 0;
            v[2] += Math.scalb(u[q[2] > 0 ? 0 : 2], count) + 0 * q[0];
            double root = 1;
            while (Math.abs(root * root - u[0] * u[0]) > 1e-9) {
                root = (root + u[0] * u[0] / root) / 2;
            }
            extra[0] = root;
        });
        assertThat(physics.nonlinearity(U, V)).isEmpty();
        assertThat(physics.nonlinearity(U, List.of(3, 2))).get().asString().startsWith("output 'extra'");
        PhysicsBody coefficients = physics.coefficients(U, List.of(all(3)));
        assertThat(loops(coefficients)).isEqualTo(1);
        for (int i = 0; i < 20; i++) {
            double[] q = Points.random(random, 3);
            double[] entries = evaluate(coefficients, q);
            for (int k = 0; k < 9; k++) {
                double[] unit = new double[3];
                unit[k % 3] = 1;
                assertThat(entries[k]).isCloseTo(evaluate(physics, unit, q)[1 + k / 3], within(1e-13));
            }
        }
    }

    @Test
    void physicsThatIsNotLinearIsRefusedWithTheOutputAndTheReason() {
        String affine = "has a term that does not depend on the active inputs";
        assertRefused(affine, (u, q, extra, v) -> v[0] = u[0] + q[0]);
        assertRefused(affine, (u, q, extra, v) -> v[2] = 1);
        assertRefused(affine, (u, q, extra, v) -> v[0] = q[0] > 0 ? u[0] : q[1]);
        assertRefused("applies sqrt to an active value", (u, q, extra, v) -> v[1] = Math.sqrt(u[0]));
        assertRefused("divides by an active value", (u, q, extra, v) -> v[0] = q[0] / u[0]);
        assertRefused("depends on a test of an active value", (u, q, extra, v) -> v[0] = u[1] > 0 ? u[0] : 0);
        assertRefused("turns an active value into an integer", (u, q, extra, v) -> v[0] = u[(int) u[1]]);
        assertRefused("multiplies two active values", (u, q, extra, v) -> {
            for (int i = 0; i < (int) q[0]; i++) {
                v[0] = v[0] * u[0] + u[1];
            }
        });
        assertRefused("depends on a test of an active value", (u, q, extra, v) -> {
            double[] work = new double[40];
            if (u[0] > 0) {
                work[(int) q[0]] = u[1];
            }
            v[0] = work[(int) q[1]];
        });
        assertRefused("depends on a test of an active value", (u, q, extra, v) -> {
            v[0] = u[0];
            do {
                v[0] /= 2;
            } while (v[0] > 1);
        });
    }

    @Test
    void theCoefficientsOfThePoissonOperatorAreCopiesAndSumsOfItsData() {
        List<List<Entry>> sums = List.of(List.of(), List.of(new Entry(2, 0, 0, 1), new Entry(2, 2, 0, 2)));
        PhysicsBody coefficients = Gallery.poisson(3, 1).definition.physics().coefficients(U, List.of(all(2), sums));
        assertThat(coefficients.program().operationCount()).isEqualTo(1);
        double[] q = Points.random(random, 6);
        q[0] = Double.POSITIVE_INFINITY;
        q[3] = Double.NaN;
        assertThat(evaluate(coefficients, q))
                .containsExactly(q[0], q[5], q[4], q[5], q[1], q[3], q[4], q[3], q[2], 0, q[5] + q[2]);
    }

    @Test
    void anInfiniteFactorOfASelectedSlotLeavesTheOtherEntriesZero() {
        PhysicsBody physics = physics((u, q, extra, v) -> v[0] = q[1] * u[(int) q[0]]);
        assertThat(evaluate(physics.coefficients(U, List.of(all(3))), new double[] {1, Double.POSITIVE_INFINITY, 0}))
                .startsWith(0, Double.POSITIVE_INFINITY, 0);
    }

    @Test
    void theColumnsOfAJacobianShareItsLoopsAndItsFunctionCalls() {
        QFunction newton = TaylorBodies.newton().function();
        assertThat(loops(Points.matrix(Points.jacobian(newton)))).isEqualTo(loops(newton.definition.physics()));
        PhysicsBody jacobian = Points.jacobian(TaylorBodies.mathCalls().function());
        for (Op op : List.of(Op.SIN, Op.POW, Op.DIVIDE)) {
            assertThat(Points.count(Points.matrix(jacobian), op)).isEqualTo(Points.count(jacobian, op));
        }
    }

    @Test
    void coefficientsKeepTheFaultsOfPassiveDataAndNotThoseOfTheAbsentInput() {
        PhysicsBody physics = physics((u, q, extra, v) -> {
            if (u[0] == 0) {
                throw new IllegalStateException("no state");
            }
            if (q[0] < 0) {
                throw new IllegalStateException("inverted");
            }
            v[0] = q[0] * u[0];
        });
        PhysicsBody coefficients = physics.coefficients(U, List.of(all(3)));
        assertThat(evaluate(coefficients, new double[] {2, 3, 4})).startsWith(2, 0);
        assertThatThrownBy(() -> evaluate(coefficients, new double[] {-2, 3, 4}))
                .isInstanceOf(PhysicsFault.class)
                .hasMessageContaining("inverted");
    }

    @Test
    void droppingAnOutputRenumbersTheFieldsAndDropsItsWork() {
        PhysicsBody physics = QFunction.named("two outputs")
                .output("extra", 1, NONE)
                .input("u", 2, NONE)
                .output("v", 2, NONE)
                .body((extra, u, v) -> {
                    double[] work = new double[40];
                    for (int i = 0; i < 1000; i++) {
                        work[i & 31] += Math.exp(u[0] / (i + 1));
                    }
                    extra[0] = work[7];
                    v[1] = u[0] * u[1];
                })
                .definition
                .physics();
        PhysicsBody less = physics.withoutOutputs(List.of(0));
        double[] u = Points.random(random, 2);
        assertThat(evaluate(less, u)).containsExactly(0, u[0] * u[1]);
        assertThat(less.program().operationCount()).isEqualTo(1);
        assertThatIllegalArgumentException().isThrownBy(() -> physics.withoutOutputs(List.of(1)));
    }

    private static void assertRefused(String reason, Body.Of4 body) {
        PhysicsBody physics = physics(body);
        assertThat(physics.nonlinearity(U, V)).contains("output 'v' " + reason);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> physics.coefficients(U, List.of(all(3))))
                .withMessageContaining(reason);
    }

    /** The 3 by 3 entries of an output by field 0, row by row. */
    private static List<List<Entry>> all(int output) {
        return IntStream.range(0, 9)
                .mapToObj(k -> List.of(new Entry(output, k / 3, 0, k % 3)))
                .toList();
    }

    private static long loops(PhysicsBody physics) {
        return physics.program().statements().stream()
                .filter(Statement.Loop.class::isInstance)
                .count();
    }

    private static PhysicsBody physics(Body.Of4 body) {
        return QFunction.named("candidate")
                .input("u", 3, NONE)
                .input("q", 3, NONE)
                .output("extra", 1, NONE)
                .output("v", 3, NONE)
                .body(body)
                .definition
                .physics();
    }
}
