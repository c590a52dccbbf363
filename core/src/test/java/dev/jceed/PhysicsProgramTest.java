package dev.jceed;

import static dev.jceed.Eval.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jceed.internal.gpu.source.PhysicsSource;
import dev.jceed.internal.ir.Program;
import dev.jceed.internal.physics.PhysicsBody;
import dev.jceed.internal.physics.PhysicsFault;
import org.junit.jupiter.api.Test;

/** What a body becomes, beyond its results. */
class PhysicsProgramTest {
    private static final double[] TABLE = {3, 1, 4, 1, 5, 9, 2, 6};

    enum Mode {
        SLOW,
        FAST
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Settings(double gain, Mode mode, double[] curve) {}

    record Renamed(double other) {}

    private double drift = 1;

    @Test
    void shortLoopsArraysAndCallsLeaveOnlyTheirArithmetic() {
        Program program = program((x, y) -> {
            double[][] squares = new double[2][2];
            for (int i = 0; i < 2; i++) {
                squares[i][i] = Math.pow(x[i], 2);
            }
            y[0] = squares[0][0] - squares[1].clone()[1];
            y[1] = x[0] * x[0];
        });
        assertThat(program.operationCount()).isEqualTo(3);
        assertThat(program.faults()).isEmpty();
    }

    @Test
    void aLongCountedLoopStaysALoopAndCannotFail() {
        Program program = program((x, y) -> {
            for (int i = 0; i < 300; i++) {
                for (int j = 300; j >= 1; j--) {
                    y[0] = y[0] * x[0] + j;
                }
            }
        });
        assertThat(program.operationCount()).isLessThan(20);
        assertThat(program.faults()).isEmpty();
    }

    @Test
    void aShortLoopStaysALoopIfTwoTripsWouldPassTheSizeLimit() {
        Program program = program((x, y) -> {
            for (int i = 0; i < 2; i++) {
                y[0] = tree(14, y[0] + x[0]);
            }
        });
        assertThat(program.operationCount()).isBetween(1 << 15, 100_000);
    }

    private static double tree(int depth, double t) {
        return depth == 0 ? t : tree(depth - 1, t + 1) * tree(depth - 1, t * 3) - t;
    }

    @Test
    void aCounterThatWouldWrapAroundIsNotTakenForABound() {
        PhysicsBody physics = builder()
                .tripLimit(1000)
                .body((x, y) -> {
                    for (int i = Integer.MAX_VALUE - 900; i < Integer.MAX_VALUE; i += 7) {
                        y[0] += x[0];
                    }
                })
                .definition
                .physics();
        assertThatThrownBy(() -> evaluate(physics, 1)).isInstanceOf(PhysicsFault.class);
    }

    @Test
    void theTripLimitCountsTheRepeatsOfAllLoopsTogether() {
        PhysicsBody physics = builder()
                .tripLimit(40)
                .body((x, y) -> {
                    while (y[0] < x[0]) {
                        y[0]++;
                    }
                    while (y[1] < x[0]) {
                        y[1]++;
                    }
                })
                .definition
                .physics();
        assertThat(evaluate(physics, 20)).containsExactly(20, 20);
        assertThatThrownBy(() -> evaluate(physics, 21))
                .isInstanceOf(PhysicsFault.class)
                .hasMessageContainingAll("PhysicsProgramTest.java:", "more than 40 times", "tripLimit");
    }

    @Test
    void aSmallArrayWithARunTimeIndexNeedsNoMemory() {
        String source = PhysicsSource.print(program((x, y) -> {
            double[] bins = new double[32];
            bins[(int) x[0]] = x[1];
            y[0] = bins[(int) x[1]];
        }));
        assertThat(source).doesNotContain("a0[");
    }

    @Test
    void costlyArithmeticStaysUnderItsCondition() {
        assertThat(PhysicsSource.print(program((x, y) -> y[0] = x[0] > 0 ? Math.exp(x[1]) : 1)))
                .containsSubsequence("if (0.0 < f0[0]) {", "exp(", "} else {");
    }

    @Test
    void aClampedIndexAndAnExhaustiveSwitchCannotFail() {
        Program program = builder()
                .parameters(new Settings(1, Mode.SLOW, TABLE))
                .body((s, x, y) -> {
                    y[0] = TABLE[Math.max(0, Math.min((int) x[0], 7))] + TABLE[(int) x[1] & 7];
                    y[1] = switch (s.mode()) {
                        case SLOW -> s.curve()[2];
                        case FAST -> s.gain();
                    };
                })
                .definition
                .physics()
                .program();
        assertThat(program.faults()).isEmpty();
        assertThat(program.indexesParameters()).isFalse();
    }

    @Test
    void aProgramTellsWhichFieldsItReadsAndWhetherItIndexesParameters() {
        Program program = builder()
                .input("unused", 1, NONE)
                .input("guard", 1, NONE)
                .parameters(new Settings(1, Mode.SLOW, TABLE))
                .body((s, x, y, unused, guard) -> {
                    y[0] = unused[0];
                    y[0] = x[1];
                    y[1] = s.curve()[(int) guard[0]];
                })
                .definition
                .physics()
                .program();
        assertThat(new boolean[] {program.reads(0), program.reads(1), program.reads(2), program.reads(3)})
                .containsExactly(true, false, false, true);
        assertThat(program.indexesParameters()).isTrue();
    }

    @Test
    void theSourceDependsOnNeitherNamesNorLinesNorParameterValues() {
        QFunction first = builder()
                .parameters(new Settings(1, Mode.SLOW, TABLE))
                .body((s, x, y) -> {
                    if (x[0] < 0) {
                        throw new IllegalStateException("*/ negative");
                    }
                    y[0] = s.gain() * x[(int) x[1]];
                });
        QFunction second = QFunction.named("\"; }")
                .parameters(new Renamed(7))
                .input("int", 2, NONE)
                .output("#define", 2, NONE)
                .body((r, a, b) -> {
                    if (a[0] < 0) {
                        throw new ArithmeticException();
                    }
                    int index = (int) a[1];
                    b[0] = r.other() * a[index];
                });
        assertThat(PhysicsSource.print(first.definition.physics().program()))
                .isEqualTo(PhysicsSource.print(second.definition.physics().program()));
    }

    @Test
    void aCapturedArrayThatChangesIsNamed() {
        double[] weights = {1, 2};
        PhysicsBody physics =
                builder().body((x, y) -> y[0] = weights[1] * x[0]).definition.physics();
        physics.checkConstants();
        weights[1] = 3;
        assertThatIllegalStateException()
                .isThrownBy(physics::checkConstants)
                .withMessageContainingAll("QFunction 'q'", "captured double[] 'weights'", "parameters(...)");
    }

    @Test
    void aCapturedFieldThatChangesIsNamed() {
        PhysicsBody physics =
                builder().body((x, y) -> y[0] = drift * x[0]).definition.physics();
        physics.checkConstants();
        drift = 2;
        assertThatIllegalStateException()
                .isThrownBy(physics::checkConstants)
                .withMessageContaining("PhysicsProgramTest.drift has changed");
    }

    @Test
    void theLambdaGetsZeroedOutputsAndItsOwnExceptionIsTheCause() {
        PhysicsBody physics =
                builder().body((x, y) -> y[(int) x[0]] += 4).definition.physics();
        assertThat(evaluate(physics, 1)).containsExactly(0, 4);
        assertThatThrownBy(() -> evaluate(physics, 2))
                .hasMessageEndingWith("an index is out of range for length 2")
                .hasCauseInstanceOf(ArrayIndexOutOfBoundsException.class);
    }

    private static QFunction.Builder builder() {
        return QFunction.named("q").input("x", 2, NONE).output("y", 2, NONE);
    }

    private static Program program(Body.Of2 body) {
        return builder().body(body).definition.physics().program();
    }

    private static double[] evaluate(PhysicsBody physics, double x) {
        double[][] fields = {{x, 0.5}, {7, 7}};
        physics.evaluator(physics.defaults()).evaluate(fields);
        return fields[1];
    }
}
