package dev.jceed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jceed.internal.physics.PhysicsBody;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Which changes to captured values the check before each apply finds, and which it need not look for. */
class CapturedChangeTest {
    private static final double[][] SHARED = {{1, 2}, {3, 4}};
    private static final double ZERO = Double.parseDouble("0");
    private static double clock = 1;

    private record Steel(double young, int grade) {}

    private record Holder(State state) {}

    private static final class State {
        float real = 1;
        long whole = 1L << 60;
        boolean on;
        char letter = 'a';
        Double boxed = 1000.0;
        Steel steel = new Steel(2, 1);
        double @Nullable [] row;
    }

    /** Makes its physics before it assigns the field that the physics reads. */
    private static final class Early {
        final PhysicsBody physics = of((x, y) -> y[0] = scale() * x[0]);
        final double scale;

        Early(double scale) {
            this.scale = scale;
        }

        double scale() {
            return scale;
        }
    }

    private static QFunction function(Body.Of2 body) {
        return QFunction.named("q")
                .input("x", 2, Eval.NONE)
                .output("y", 1, Eval.NONE)
                .body(body);
    }

    private static PhysicsBody of(Body.Of2 body) {
        return function(body).definition.physics();
    }

    private static void assertFound(Body.Of2 body, Runnable change, String... message) {
        assertFound(of(body), change, message);
    }

    private static void assertFound(PhysicsBody physics, Runnable change, String... message) {
        physics.checkConstants();
        change.run();
        assertThatIllegalStateException()
                .isThrownBy(physics::checkConstants)
                .withMessageContainingAll(message)
                .withMessageContaining("parameters");
    }

    @Test
    void aFieldOfAnyTypeIsNamedWithBothValues() {
        State s = new State();
        Holder holder = new Holder(s);

        assertFound((_, y) -> y[0] = holder.state().real, () -> s.real = 0.1f, "State.real", "from 1.0 to 0.1 ");
        assertFound((_, y) -> y[0] = (double) s.whole, () -> s.whole++, "State.whole", "to 1152921504606846977");
        assertFound((_, y) -> y[0] = s.on ? 1 : 2, () -> s.on = true, "State.on", "from false to true");
        assertFound((_, y) -> y[0] = s.letter, () -> s.letter++, "State.letter", "from a to b");
        assertFound((_, y) -> y[0] = s.boxed, () -> s.boxed = 7.0, "State.boxed", "from 1000.0 to 7.0");
        assertFound((_, y) -> y[0] = s.steel.young(), () -> s.steel = new Steel(3, 1), "State.steel");
        assertFound((_, y) -> y[0] = s.row == null ? 1 : 2, () -> s.row = new double[1], "State.row");
    }

    @Test
    void anElementIsNamedAtAnyDepthAndBehindAnyIndex() {
        double[] table = new Random(3).doubles(5000).toArray();
        int[][][] deep = {{{1}, {2, 3}}};
        State[] states = {new State(), new State()};
        byte[] bytes = {1, 2};
        DoubleUnaryOperator inner = t -> t * bytes[1];

        assertFound((x, y) -> y[0] = table[(int) x[0]], () -> table[4321] = 0, "element 4321 of", "'table'");
        assertFound((_, y) -> y[0] = table[7] + table[4321], () -> table[4321] = -0.0, "4321", "from 0.0 to -0.0");
        assertFound((_, y) -> y[0] = deep[0][1][1], () -> deep[0][1][1]++, "element 1 of", "'deep'[0][1]");
        assertFound((_, y) -> y[0] = deep[0][1][1], () -> deep[0][1] = new int[2], "element 1 of", "'deep'[0] ");
        assertFound((x, y) -> y[0] = SHARED[(int) x[0]][(int) x[1]], () -> SHARED[1][0]++, "element 0", "SHARED[1]");
        assertFound((x, y) -> y[0] = states[(int) x[0]].real, () -> states[1].real++, "State.real");
        assertFound((x, y) -> y[0] = inner.applyAsDouble(x[0]), () -> bytes[1]++, "element 1 of", "'bytes'");
        assertFound((_, y) -> System.arraycopy(table, 9, y, 0, 1), () -> table[9]++, "element 9 of");
    }

    @Test
    void aFinalFieldThatIsAssignedAfterTheTranslationIsNamed() {
        assertThatIllegalStateException()
                .isThrownBy(new Early(3).physics::checkConstants)
                .withMessageContaining("Early.scale has changed from 0.0 to 3.0");
    }

    @Test
    void whatWasNotReadOrHasTheSameValueIsNoChange() {
        State s = new State();
        s.real = Float.NaN;
        double[] k = {Double.NaN, 2, 3, 4};
        PhysicsBody physics = of((x, y) -> y[0] = x[0] * s.real + s.boxed + k[0] + k[2] + k.length);

        s.whole++;
        s.real = Float.intBitsToFloat(0x7fc00001);
        s.boxed = s.boxed + 0;
        k[0] = Double.longBitsToDouble(0x7ff8000000000001L);
        k[1] = k[3] = 9;

        physics.checkConstants();
    }

    @Test
    void whatCannotChangeIsNotChecked() {
        double local = Math.sqrt(2);
        Steel steel = new Steel(0, 2);
        TimeUnit unit = TimeUnit.DAYS;
        QFunction constant = function((x, y) -> {
            State own = new State();
            double[] scratch = {local, steel.young(), ZERO, own.real};
            y[0] = switch (unit) {
                case DAYS -> scratch[(int) x[0]];
                default -> 0;
            };
        });
        QFunction byName =
                QFunction.named("by name").output("y", 1, Eval.NONE).pointBody(point -> point.output("y")[0] = local);

        assertThat(List.of(constant, byName, Gallery.poisson(3, 2), Gallery.poissonBuild(3), Gallery.massBuild(2)))
                .allSatisfy(each ->
                        assertThat(each.definition.physics().checkedValues()).isZero());
    }

    @Test
    void aTableIsComparedInOnePieceAndALongArrayOnlyWhereItIsRead() {
        double[] table = new double[1000];

        assertThat(of((x, y) -> y[0] = table[(int) x[0]]).checkedValues()).isOne();
        assertThat(of((_, y) -> y[0] = table[3] + table[4] + table[900]).checkedValues())
                .isEqualTo(2);
    }

    @Test
    void physicsCanDependOnItsSetUpAndOnAFunctionThatWasSampled() {
        double[] k = {1};
        QFunction plain = function((x, y) -> y[0] = x[0]);

        assertFound(
                plain.dependingOn(function((_, y) -> y[0] = k[0])).definition.physics(), () -> k[0]++, "'k'");
        assertFound(
                plain.dependingOn("the source", 1, (x, y) -> y[0] = clock * x[0])
                        .definition
                        .physics(),
                () -> clock++,
                "CapturedChangeTest.clock",
                "since the source was sampled");
        assertThat(plain.definition.physics().checkedValues()).isZero();
    }
}
