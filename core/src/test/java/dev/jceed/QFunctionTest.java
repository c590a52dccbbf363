package dev.jceed;

import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.INTERP;
import static dev.jceed.Eval.NONE;
import static dev.jceed.Eval.WEIGHT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jceed.internal.ir.Interpreter;
import dev.jceed.internal.physics.PhysicsBody;
import java.util.Arrays;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class QFunctionTest {
    @SuppressWarnings("ArrayRecordComponent")
    record Scale(double by, double[] table) {}

    private static final Scale TEN = new Scale(10, new double[] {1});

    @Test
    void aLibraryCanAskWhichFieldsABodyUsesAndInWhichItIsLinear() {
        QFunction function = QFunction.named("partial")
                .input("u", 1, INTERP)
                .input("k", 1, NONE)
                .input("guard", 1, NONE)
                .input("idle", 1, NONE)
                .output("v", 2, INTERP)
                .output("zero", 2, NONE)
                .body((u, k, guard, idle, v, zero) -> {
                    if (guard[0] < 0) {
                        throw new IllegalStateException("negative");
                    }
                    zero[1] = idle[0];
                    zero[1] = -0.0;
                    v[1] = u[0] * k[0];
                });

        assertThat(List.of("u", "k", "guard", "idle", "v", "zero"))
                .filteredOn(function::uses)
                .containsExactly("u", "k", "guard", "v");
        assertThat(function.isLinearIn("u")).isTrue();
        assertThat(function.isLinearIn("u", "k")).isFalse();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> function.uses("w"))
                .withMessageContaining("no field 'w'");
        assertThatIllegalArgumentException().isThrownBy(() -> function.isLinearIn("v"));
    }

    @Test
    void arraysComeInDeclarationOrderEvenWhereOutputsComeFirst() {
        QFunction function = QFunction.named("mixed")
                .output("v", 1, INTERP)
                .input("du", 1, GRAD)
                .input("w", 1, WEIGHT)
                .body((v, du, w) -> v[0] = du[0] - w[0]);
        assertThat(firstOutput(function)).isEqualTo(-1);
        assertThat(function.name()).isEqualTo("mixed");
        assertThat(function).hasToString("mixed(du: 1 GRAD, w: 1 WEIGHT) -> (v: 1 INTERP)");
    }

    @Test
    void everyNumberOfArraysGetsItsOwnFieldsWithAndWithoutParameters() {
        List<QFunction> plain = List.of(
                fields(1).body(y -> y[0] = 0),
                fields(2).body((y, a) -> y[0] = digits(a)),
                fields(3).body((y, a, b) -> y[0] = digits(a, b)),
                fields(4).body((y, a, b, c) -> y[0] = digits(a, b, c)),
                fields(5).body((y, a, b, c, d) -> y[0] = digits(a, b, c, d)),
                fields(6).body((y, a, b, c, d, e) -> y[0] = digits(a, b, c, d, e)),
                fields(7).body((y, a, b, c, d, e, f) -> y[0] = digits(a, b, c, d, e, f)),
                fields(8).body((y, a, b, c, d, e, f, g) -> y[0] = digits(a, b, c, d, e, f, g)));
        List<QFunction> scaled = List.of(
                scaled(1).body((s, y) -> y[0] = s.by() * 0),
                scaled(2).body((s, y, a) -> y[0] = s.by() * digits(a)),
                scaled(3).body((s, y, a, b) -> y[0] = s.by() * digits(a, b)),
                scaled(4).body((s, y, a, b, c) -> y[0] = s.by() * digits(a, b, c)),
                scaled(5).body((s, y, a, b, c, d) -> y[0] = s.by() * digits(a, b, c, d)),
                scaled(6).body((s, y, a, b, c, d, e) -> y[0] = s.by() * digits(a, b, c, d, e)),
                scaled(7).body((s, y, a, b, c, d, e, f) -> y[0] = s.by() * digits(a, b, c, d, e, f)),
                scaled(8).body((s, y, a, b, c, d, e, f, g) -> y[0] = s.by() * digits(a, b, c, d, e, f, g)));
        double[] expected = {0, 1, 12, 123, 1234, 12345, 123456, 1234567};
        for (int i = 0; i < expected.length; i++) {
            assertThat(firstOutput(plain.get(i))).isEqualTo(expected[i]);
            assertThat(firstOutput(scaled.get(i))).isEqualTo(10 * expected[i]);
        }
    }

    @Test
    void aPointServesAnyNumberOfFieldsByName() {
        QFunction function = scaled(20).pointBody((s, point) -> {
            for (int i = 1; i < 20; i++) {
                point.output("y")[0] += s.by() * i * point.input("x" + i)[0];
            }
        });
        assertThat(firstOutput(function)).isEqualTo(10 * 19 * 20 * 39 / 6.0);
    }

    @Test
    void aMisspeltNameAtAPointIsRefusedWithTheValidOnes() {
        refused(
                () -> fields(3).pointBody(point -> point.output("y")[0] = point.input("y")[0]),
                "QFunctionTest.java:",
                "no input is named 'y'; choose from 'x1' 'x2'");
    }

    @Test
    void aBadDeclarationIsRefusedAtOnce() {
        refused(() -> QFunction.named(" "), "not blank");
        refused(() -> fields(1).input("", 1, NONE), "not blank");
        refused(() -> fields(1).input("y", 1, NONE), "QFunction 'q'", "'y' is declared twice");
        refused(() -> fields(1).input("u", 0, NONE), "'u' has size 0");
        refused(() -> scaled(1).output("u", 4097, NONE), "from 1 to 4096");
        refused(() -> fields(1).input("w", 2, WEIGHT), "must be an input of size 1");
        refused(() -> fields(1).output("w", 1, WEIGHT), "must be an input of size 1");
        refused(() -> fields(1).tripLimit(0), "must be positive");
        refused(() -> QFunction.named("q").input("x", 1, NONE).body(_ -> {}), "no output");
        refused(() -> fields(3).body((y, a) -> y[0] = a[0]), "takes 2 arrays", "[y, x1, x2]");
    }

    @Test
    void aStoreToAParameterIsRefused() {
        refused(
                () -> scaled(1).body((s, y) -> s.table()[0] = y[0]),
                "QFunctionTest.java:",
                "a store to parameter 'table'");
    }

    private static void refused(ThrowingCallable call, String... parts) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(parts);
    }

    private static QFunction.Builder fields(int count) {
        QFunction.Builder builder = QFunction.named("q").output("y", 1, NONE);
        for (int i = 1; i < count; i++) {
            builder.input("x" + i, 1, NONE);
        }
        return builder;
    }

    private static QFunction.ParameterizedBuilder<Scale> scaled(int count) {
        return fields(count).parameters(TEN);
    }

    private static double digits(double[]... fields) {
        double number = 0;
        for (double[] field : fields) {
            number = 10 * number + field[0];
        }
        return number;
    }

    /** What both the lambda and its translation write to field 0, where each other field holds its own number. */
    private static double firstOutput(QFunction function) {
        PhysicsBody physics = function.definition.physics();
        double[][] fields = new double[function.definition.fields().size()][];
        Arrays.setAll(fields, i -> new double[] {i});
        new Interpreter(physics.program(), physics.defaults()).run(fields);
        double translated = fields[0][0];
        physics.evaluator(physics.defaults()).evaluate(fields);
        assertThat(translated).isEqualTo(fields[0][0]);
        return translated;
    }
}
