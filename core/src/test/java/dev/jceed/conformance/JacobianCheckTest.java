package dev.jceed.conformance;

import static dev.jceed.Eval.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.Body;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.JacobianCheck;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Restriction;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The check of a Jacobian against central differences. */
@OneTier
class JacobianCheckTest {
    private static final int POINTS = 20;

    record Scales(double input, double output, double offset) {}

    private final Random random = new Random(8);

    /** The root of s^3 + s = x. */
    private static double bisection(double x, double tolerance) {
        double low = -8;
        double high = 9;
        for (int i = 0; i < 100 && high - low > tolerance; i++) {
            double middle = (low + high) / 2;
            if (middle * middle * middle + middle < x) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static Operator pointwise(Ceed ceed, QFunction physics, int points, int inputs, int outputs) {
        return ceed.operator(physics)
                .active("x", Restriction.pointData(1, points, inputs))
                .active("y", Restriction.pointData(1, points, outputs))
                .build();
    }

    private static Operator scalar(Ceed ceed, Body.Of2 body) {
        QFunction physics = QFunction.named("scalar")
                .input("x", 1, NONE)
                .output("y", 1, NONE)
                .body(body);
        return pointwise(ceed, physics, POINTS, 1, 1);
    }

    @BackendTest
    void aBisectionIsFoundWithItsEntryAndItsTrueSlope(Ceed ceed) {
        Operator residual = scalar(ceed, (x, y) -> {
            if (x[0] < -5) {
                throw new IllegalArgumentException("out of range");
            }
            y[0] = x[0] > 1.5 ? bisection(x[0], 1e-13) : Math.sin(x[0]);
        });
        double[] point = random.doubles(POINTS, -4.9, 1).toArray();
        assertThat(residual.checkJacobian(ceed.vector(point)).agrees()).isTrue();

        point[7] = 2;
        JacobianCheck check = residual.checkJacobian(ceed.vector(point));

        assertThat(check.wrongEntries()).isOne();
        JacobianCheck.Mismatch worst = check.worst().orElseThrow();
        assertThat(worst.entry()).isEqualTo(7);
        assertThat(worst.jacobian()).isZero();
        // The root is 1, so its slope is 1/4, and the direction's entry is of size 0.5 to 1.
        assertThat(Math.abs(worst.differences())).isBetween(0.124, 0.251);
        assertThat(check.toString()).contains("entry 7", "central differences give");
    }

    @BackendTest
    void thePassiveOutputsAreLeftAsAtThePoint(Ceed ceed) {
        Reaction reaction = new Reaction(ceed, random);
        CeedVector u = ceed.vector(Numbers.random(random, Reaction.LENGTH));
        reaction.residual.apply(u, ceed.vector(Reaction.LENGTH));
        double[] heat = reaction.heat.toArray();

        assertThat(reaction.residual.checkJacobian(u).agrees()).isTrue();
        Numbers.assertClose("heat", reaction.heat.toArray(), heat);
    }

    @Test
    void aRoughBisectionBesideATrueSlopeIsFoundAtZeroToo() {
        try (Ceed ceed = Ceed.open("/cpu/self/ref")) {
            for (double tolerance : new double[] {1e-6, 1e-10, 0}) {
                Operator residual = scalar(ceed, (x, y) -> y[0] = 30 * x[0] + bisection(x[0], tolerance));
                for (double[] point : new double[][] {
                    new double[POINTS], random.doubles(POINTS, -1, 1).toArray()
                }) {
                    assertThat(residual.checkJacobian(ceed.vector(point)).wrongEntries())
                            .as("tolerance %s", tolerance)
                            .isEqualTo(POINTS);
                }
            }
        }
    }

    @Test
    void correctPhysicsOfAnyScaleRaisesNoAlarm() {
        QFunction physics = QFunction.named("scaled")
                .parameters(new Scales(1, 1, 0))
                .input("x", 1, NONE)
                .output("y", 14, NONE)
                .body((scales, in, y) -> {
                    double x = (in[0] - scales.offset()) / scales.input();
                    double[] curves = {
                        Math.log(1 + x * x + x),
                        x + Math.tanh(x),
                        Math.sin(50 * x),
                        x * x * x,
                        x > 0 ? 3 * x : x,
                        Math.max(x, 0) + Math.abs(x - 1e-7),
                        Math.max(Math.abs(x) - 0.01 - 1e-11 / scales.input(), 0) * Math.signum(x),
                        1e12 + x,
                        Math.log(1 + Math.exp(x - 33)),
                        1 - 1 / (1 + Math.exp(-x - 40)),
                        Math.sqrt(Math.abs(x)),
                        (float) x * 1.5f,
                        Math.pow(Math.sin(x), 2) + Math.pow(Math.cos(x), 2) - 1,
                        x / Math.sqrt(x * x + 1e-9) + x
                    };
                    Arrays.setAll(y, k -> scales.output() * curves[k]);
                });
        try (Ceed ceed = Ceed.open("/cpu/self/ref")) {
            Operator residual = pointwise(ceed, physics, POINTS, 1, 14);
            for (double scale : new double[] {1e-20, 1e-9, 1, 1e11}) {
                for (double offset : new double[] {0, 2e7 * scale}) {
                    residual.set(new Scales(scale, Math.pow(10, random.nextInt(-30, 30)), offset));
                    for (double size : new double[] {0, 1e-18, 1e-5, 1}) {
                        double[] point = random.doubles(POINTS, -1, 1)
                                .map(x -> offset + size * scale * x)
                                .toArray();
                        JacobianCheck check = residual.checkJacobian(ceed.vector(point));
                        assertThat(check.agrees())
                                .as("scale %s, offset %s, size %s: %s", scale, offset, size, check)
                                .isTrue();
                    }
                }
            }
        }
    }

    @Test
    void aHandWrittenJacobianIsFoundToBeOffByATenthOfAPercent() {
        double[] point = random.doubles(3, 1, 2).toArray();
        for (double slip : new double[] {1, 1.001, Double.NaN}) {
            JacobianCheck check = JacobianCheck.of(
                    x -> new double[] {x[0] * x[1], Math.exp(x[2])},
                    (x, d) -> new double[] {d[0] * x[1] + x[0] * d[1], slip * Math.exp(x[2]) * d[2]},
                    point);

            assertThat(check.wrongEntries()).isEqualTo(slip == 1 ? 0 : 1);
            if (slip > 1) {
                assertThat(check.worst().orElseThrow().relativeError()).isCloseTo(1e-3, within(2e-5));
            }
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> JacobianCheck.of(x -> new double[] {Math.log(-x[0])}, (_, d) -> d, point))
                .withMessageContaining("entry 0 of the residual at the point is NaN");
    }
}
