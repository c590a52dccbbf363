package dev.jceed;

import static dev.jceed.Eval.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.internal.physics.PhysicsBody;
import dev.jceed.testing.TaylorBodies;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which loops a linearisation warns of. */
class LoopWarningTest {
    record Iterate(double s) {}

    @Test
    void aWhileLoopOnActiveValuesWarnsWithItsLineAndTheRewrite() {
        int line = new Throwable().getStackTrace()[0].getLineNumber();
        PhysicsBody physics = physics((u, q, v) -> {
            double s = 1;
            while (Math.abs(s * s - u[0]) > 1e-12) {
                s = step(s, u[0]);
            }
            v[0] = s * q[0];
        });
        PhysicsBody jacobian = physics.linearize(List.of(0), List.of(2), List.of());
        assertThat(jacobian.warnings()).hasSize(1);
        assertThat(jacobian.warnings().getFirst())
                .startsWith("LoopWarningTest.java:" + (line + 3) + ":")
                .contains("zero times", "do { ... } while");
        assertThat(jacobian.withoutOutputs(List.of()).warnings()).isEqualTo(jacobian.warnings());
        assertThat(physics.warnings()).isEmpty();
        assertThat(physics.linearize(List.of(1), List.of(2), List.of()).warnings())
                .isEmpty();
    }

    @Test
    void aTestAheadOfTheUpdateWarnsHoweverTheLoopIsWritten() {
        assertWarnings(1, (u, q, v) -> {
            double s = 1;
            for (int i = 0; i < 5 && Math.abs(s * s - u[0]) > 1e-12; i++) {
                s = step(s, u[0]);
            }
            v[0] = s;
        });
        assertWarnings(1, (u, q, v) -> {
            v[0] = q[0];
            for (int i = 0; i < 50; i++) {
                if (Math.abs(v[0] * v[0] - u[0]) < 1e-12) {
                    break;
                }
                v[0] = step(v[0], u[0]);
                if (v[0] > 1e9) {
                    break;
                }
            }
        });
        assertWarnings(1, (u, q, v) -> {
            for (int i = 0; i < (int) q[0]; i++) {
                Iterate iterate = new Iterate(1);
                while (Math.abs(iterate.s() * iterate.s() - u[0] - i) > 1e-12) {
                    iterate = new Iterate(step(iterate.s(), u[0] + i));
                }
                v[0] += iterate.s();
            }
        });
    }

    @Test
    void aLoopThatAlwaysUpdatesOrOnlyCountsDoesNotWarn() {
        TaylorBodies.cases()
                .forEach(body ->
                        assertThat(Points.jacobian(body.function()).warnings()).isEmpty());
        assertWarnings(0, (u, q, v) -> {
            for (int i = 0; i < (int) q[0]; i++) {
                v[0] = Math.sin(v[0] + u[0]);
            }
        });
        assertWarnings(0, (u, q, v) -> {
            double s = 1;
            double error = 1;
            while (error > 1e-12) {
                s = step(s, u[0]);
                error = Math.abs(s * s - u[0]);
            }
            v[0] = s;
        });
        assertWarnings(0, (u, q, v) -> {
            double s = 1;
            for (int i = 0; i < 50; i++) {
                s = step(s, u[0]);
                if (Math.abs(s * s - u[0]) < 1e-12) {
                    break;
                }
            }
            v[0] = s;
        });
    }

    private static double step(double s, double square) {
        return (s + square / s) / 2;
    }

    private static void assertWarnings(int count, Body.Of3 body) {
        assertThat(physics(body).linearize(List.of(0), List.of(2), List.of()).warnings())
                .hasSize(count);
    }

    private static PhysicsBody physics(Body.Of3 body) {
        return QFunction.named("loop")
                .input("u", 1, NONE)
                .input("q", 1, NONE)
                .output("v", 1, NONE)
                .body(body)
                .definition
                .physics();
    }
}
