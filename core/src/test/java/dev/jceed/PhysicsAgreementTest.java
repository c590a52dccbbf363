package dev.jceed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.jceed.internal.gpu.source.PhysicsSource;
import dev.jceed.internal.ir.Interpreter;
import dev.jceed.internal.physics.Evaluator;
import dev.jceed.internal.physics.PhysicsBody;
import dev.jceed.internal.physics.PhysicsFault;
import dev.jceed.testing.PhysicsCorpus;
import dev.jceed.testing.PhysicsCorpus.Case;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToIntBiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The IR and its printed C++ against the lambda itself. */
class PhysicsAgreementTest {
    static final List<Case> SUCCEEDING = PhysicsCorpus.cases();
    static final List<Case> FAULTING = PhysicsCorpus.faulting();
    static final List<Case> ALL =
            Stream.concat(SUCCEEDING.stream(), FAULTING.stream()).toList();

    /** The C library and the JDK each round these functions in their own way. All else must agree to the bit. */
    private static final List<String> ROUNDED = List.of("exp(", "log(", "sin(", "cos(", "atan(", "pow(");

    private static final double[] SPECIAL = {
        Double.NaN,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        0.0,
        -0.0,
        1,
        -1,
        0.5,
        -0.5,
        2.5,
        0.49999999999999994,
        Double.MIN_VALUE,
        -Double.MAX_VALUE,
        0x1p31,
        -0x1p63,
        0x1p52 + 1
    };

    @TempDir
    static Path folder;

    private static HostCompiledPhysics compiled;

    @ParameterizedTest
    @FieldSource("ALL")
    void theInterpreterGivesTheLambdasBitsAndFaults(Case body) {
        PhysicsBody physics = body.function().definition.physics();
        Interpreter interpreter = new Interpreter(physics.program(), physics.defaults());
        compare(body, 0, (x, y) -> interpreter.run(new double[][] {x, y}));
    }

    @ParameterizedTest
    @FieldSource("ALL")
    void thePrintedSourceGivesTheLambdasResultsAndFaults(Case body) throws Exception {
        if (compiled == null) {
            compiled = new HostCompiledPhysics(
                    ALL.stream()
                            .map(each -> each.function().definition.physics().program())
                            .toList(),
                    folder);
        }
        PhysicsBody physics = body.function().definition.physics();
        String source = PhysicsSource.print(physics.program());
        double tolerance = ROUNDED.stream().anyMatch(source::contains) ? 1e-14 : 0;
        compare(body, tolerance, (x, y) -> compiled.run(physics.program(), physics.defaults(), x, y));
    }

    @ParameterizedTest
    @FieldSource("SUCCEEDING")
    void aBodyOfTheCorpusGivesFiniteResultsThatDependOnItsInput(Case body) {
        PhysicsBody physics = body.function().definition.physics();
        Evaluator lambda = physics.evaluator(physics.defaults());
        Random random = new Random(2);
        List<String> results = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            double[] y = new double[body.outputSize()];
            lambda.evaluate(new double[][] {PhysicsCorpus.input(random), y});
            assertThat(Arrays.stream(y)).allMatch(Double::isFinite);
            results.add(Arrays.toString(y));
        }
        assertThat(results.stream().distinct()).hasSizeGreaterThan(2);
    }

    @ParameterizedTest
    @FieldSource("FAULTING")
    void aFaultNamesItsLineAndHappensOnlyUnderItsCondition(Case body) {
        PhysicsBody physics = body.function().definition.physics();
        Evaluator lambda = physics.evaluator(physics.defaults());
        double[] x = PhysicsCorpus.input(new Random(3));
        double[][] fields = {x, new double[body.outputSize()]};
        x[0] = 0.75;
        lambda.evaluate(fields);
        x[0] = 2.5;
        PhysicsFault fault = catchThrowableOfType(PhysicsFault.class, () -> lambda.evaluate(fields));
        assertThat(fault.getMessage())
                .matches("FaultingBodies.java:\\d+.*")
                .isIn(physics.program().faults());
        if (fault.getCause() != null) {
            StackTraceElement thrower = Arrays.stream(fault.getCause().getStackTrace())
                    .filter(frame -> "FaultingBodies.java".equals(frame.getFileName()))
                    .findFirst()
                    .orElseThrow();
            assertThat(fault.getMessage()).matches("FaultingBodies.java:" + thrower.getLineNumber() + "\\D.*");
        }
    }

    private static void compare(Case body, double tolerance, ToIntBiFunction<double[], double[]> translation) {
        PhysicsBody physics = body.function().definition.physics();
        Evaluator lambda = physics.evaluator(physics.defaults());
        for (double[] x : inputs(FAULTING.contains(body) ? 30 : 300)) {
            double[] expected = new double[body.outputSize()];
            double[] actual = new double[body.outputSize()];
            int fault = translation.applyAsInt(x, actual);
            String description = fault == 0 ? null : physics.program().faults().get(fault - 1);
            try {
                lambda.evaluate(new double[][] {x, expected});
                assertThat(description).as("at %s", Arrays.toString(x)).isNull();
            } catch (PhysicsFault thrown) {
                assertThat(description).as("at %s", Arrays.toString(x)).isEqualTo(thrown.getMessage());
                Arrays.fill(expected, 0);
            }
            for (int i = 0; i < expected.length; i++) {
                boolean close = tolerance > 0
                        && expected[i] != 0
                        && Double.isFinite(expected[i])
                        && Math.abs(actual[i] - expected[i]) <= tolerance * Math.max(1, Math.abs(expected[i]));
                if (!close && Double.compare(actual[i], expected[i]) != 0) {
                    throw new AssertionError(
                            "y[%d] is %s, not %s, at %s".formatted(i, actual[i], expected[i], Arrays.toString(x)));
                }
            }
        }
    }

    /** Random points, then as many with special values: first every pair in the first two slots, then at random. */
    private static List<double[]> inputs(int count) {
        Random random = new Random(1);
        List<double[]> inputs = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            inputs.add(PhysicsCorpus.input(random));
            double[] x = PhysicsCorpus.input(random);
            Arrays.setAll(x, slot -> random.nextInt(3) == 0 ? SPECIAL[random.nextInt(SPECIAL.length)] : x[slot]);
            if (i < SPECIAL.length * SPECIAL.length) {
                x[0] = SPECIAL[i % SPECIAL.length];
                x[1] = SPECIAL[i / SPECIAL.length];
            }
            inputs.add(x);
        }
        return inputs;
    }
}
