package dev.jceed.conformance;

import static dev.jceed.Eval.INTERP;
import static dev.jceed.Eval.NONE;
import static dev.jceed.conformance.Numbers.assertClose;
import static dev.jceed.conformance.Problem.U;
import static dev.jceed.conformance.Problem.V;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Gallery;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import dev.jceed.Restriction.Strides;
import dev.jceed.Usage;
import dev.jceed.conformance.Layout.Kind;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.SimulatedRuntime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;

@SuppressWarnings("ArrayRecordComponent") // arrays are how parameters hold tables
class ParametersTest {
    enum Shape {
        LINEAR,
        SQUARE
    }

    record Spring(double stiffness, double[] offsets) {}

    record Settings(double gain, int repeats, boolean negated, Shape shape, Spring spring) {
        double at(double x) {
            double y = gain * (shape == Shape.SQUARE ? x * x : x) + repeats * spring.stiffness;
            return (negated ? -y : y) + spring.offsets[0] - 2 * spring.offsets[1];
        }
    }

    /** Larger than all of a kernel's arguments may be. */
    record Curve(double[] samples) {
        double at(double x) {
            return x * samples[(int) (Math.abs(x) * 7919) % samples.length];
        }
    }

    private static final Settings DEFAULTS =
            new Settings(1.5, 2, false, Shape.LINEAR, new Spring(0.75, new double[] {0.5, -1.25}));
    private static final QFunction SMALL = QFunction.named("small")
            .parameters(DEFAULTS)
            .input("input", 1, NONE)
            .output("output", 1, NONE)
            .body((settings, x, y) -> y[0] = settings.at(x[0]));
    private static final Restriction POINTS = Restriction.strided(60, 5, 1, 300, new Strides(1, 0, 5));

    private final Random random = new Random(6);
    private final double[] x = Numbers.random(random, POINTS.length());

    @BackendTest
    @Tag("t401")
    @Tag("t407")
    void eachTypeOfParameterIsSetByName(Ceed ceed) {
        Operator operator = build(ceed, SMALL);
        assertActsAs(DEFAULTS, ceed, operator);

        operator.set("gain", -2.25);
        operator.set("repeats", 5);
        operator.set("negated", true);
        operator.set("shape", Shape.SQUARE);
        operator.set("spring.stiffness", 3);
        operator.set("spring.offsets[1]", 0.125);

        Settings expected = new Settings(-2.25, 5, true, Shape.SQUARE, new Spring(3, new double[] {0.5, 0.125}));
        assertActsAs(expected, ceed, operator);
        assertThat(operator.parameters()).usingRecursiveComparison().isEqualTo(expected);
    }

    @BackendTest
    @Tag("t404")
    @Tag("t408")
    void parametersAreCopiedOnTheWayInAndOut(Ceed ceed) {
        Operator operator = build(ceed, SMALL);
        double[] offsets = {2, 3.5};

        operator.set(new Settings(0.25, -3, true, Shape.SQUARE, new Spring(1.75, offsets)));
        Arrays.fill(offsets, 99);
        Arrays.fill(((Settings) operator.parameters()).spring().offsets(), 99);

        assertActsAs(
                new Settings(0.25, -3, true, Shape.SQUARE, new Spring(1.75, new double[] {2, 3.5})), ceed, operator);
    }

    @BackendTest
    void operatorsOfOnePhysicsKeepTheirOwnParameters(Ceed ceed) {
        Operator changed = build(ceed, SMALL);
        Operator earlier = build(ceed, SMALL);

        changed.set("gain", 9.5);

        assertActsAs(DEFAULTS, ceed, earlier);
        assertActsAs(DEFAULTS, ceed, build(ceed, SMALL));
        assertActsAs(new Settings(9.5, 2, false, Shape.LINEAR, DEFAULTS.spring()), ceed, changed);
    }

    @BackendTest
    void queuedAppliesEachSeeTheLargeTableOfTheirOwnCall(Ceed ceed) {
        Curve curve = new Curve(Numbers.random(random, 20_000));
        Operator operator = build(ceed, tabulated(curve));
        CeedVector input = ceed.vector(x);
        List<CeedVector> outputs = new ArrayList<>();
        List<Curve> curves = new ArrayList<>();

        for (int step = 0; step < 4; step++) {
            outputs.add(ceed.vector(POINTS));
            curves.add(curve);
            operator.apply(input, outputs.getLast());
            curve = new Curve(Numbers.random(random, 20_000));
            operator.set("samples", curve.samples());
        }

        for (int step = 0; step < 4; step++) {
            double[] expected = Arrays.stream(x).map(curves.get(step)::at).toArray();
            assertClose("step " + step, outputs.get(step).toArray(), expected);
        }
    }

    @BackendTest
    void queuedSumsThroughABasisEachSeeTheParametersOfTheirOwnCall(Ceed ceed) {
        Basis basis = Basis.lagrange(2, 2, Quadrature.gauss(3));
        Layout nodes = Layout.random(random, Kind.BLOCKED, 7, 9, 2);
        List<Problem> problems = new ArrayList<>();
        for (int seed = 0; seed < 100; seed++) {
            problems.add(new Problem(LinearLaw.seeded(seed))
                    .withLawAsParameters()
                    .reads(U, nodes, basis, INTERP)
                    .writes(V, nodes, basis, INTERP));
        }
        Map<String, double[]> values = problems.getFirst().randomValues(1);
        Instance instance = new Instance(ceed, problems.getFirst(), values);
        Usage usage = ceed.usage();
        double[] expected = values.get(V);

        for (Problem problem : problems) {
            instance.operator().set((Record) problem.law());
            instance.operator().add(instance.vector(U), instance.vector(V));
            expected = Numbers.sum(expected, DenseOracle.action(problem, values).get(V));
        }

        assertClose("the sum", instance.read(V), expected);
        assertThat(ceed.usage()).isEqualTo(usage);
    }

    @BackendTest
    void parameterValuesAreNoPartOfAKernel(Ceed ceed) {
        Operator first = build(ceed, tabulated(new Curve(Numbers.random(random, 20_000))));
        Operator second = build(ceed, tabulated(new Curve(Numbers.random(random, 20_000))));

        assertThat(second.plan().compiled()).isFalse();
        assertThat(second.plan().source()).isEqualTo(first.plan().source());
    }

    @BackendTest
    void settingASmallParameterCallsNeitherTheCompilerNorTheDevice(Ceed ceed, SimulatedRuntime runtime) {
        Operator operator = build(ceed, SMALL);
        CeedVector input = ceed.vector(x);
        CeedVector output = ceed.vector(POINTS);
        operator.apply(input, output);
        ceed.finish();
        runtime.restartTotals();
        operator.apply(input, output);
        long callsOfAnApply = runtime.ledger().calls();
        ceed.finish();
        runtime.restartTotals();

        operator.set("gain", 4.5);
        operator.apply(input, output);

        assertThat(runtime.ledger().calls()).isEqualTo(callsOfAnApply);
    }

    @BackendTest
    void aRefusedValueNamesItsFaultAndChangesNothing(Ceed ceed) {
        Operator operator = build(ceed, SMALL);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> operator.set("gian", 2.0))
                .withMessageContainingAll("'gian'", "gain, repeats, negated, shape", "spring.offsets[0..1]");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> operator.set("repeats", 2.5))
                .withMessageContaining("'repeats' has type int, not Double");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> operator.set(new Settings(7, 7, true, Shape.SQUARE, new Spring(7, new double[3]))))
                .withMessageContaining("'spring.offsets' has length 2, not 3");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> operator.set(DEFAULTS.spring()))
                .withMessageContaining("type Settings, not Spring");

        assertActsAs(DEFAULTS, ceed, operator);
    }

    @BackendTest
    void physicsWithNoParametersSaysSo(Ceed ceed) {
        Operator operator = build(ceed, Gallery.identity(1, NONE, NONE));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> operator.set("gain", 1.0))
                .withMessageContaining("has no parameters");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> operator.set(DEFAULTS))
                .withMessageContaining("has no parameters");
        assertThatIllegalStateException()
                .isThrownBy(operator::parameters)
                .withMessage("operator 'identity' has no parameters");
    }

    private static QFunction tabulated(Curve defaults) {
        return QFunction.named("tabulated")
                .parameters(defaults)
                .input("input", 1, NONE)
                .output("output", 1, NONE)
                .body((curve, in, out) -> out[0] = curve.at(in[0]));
    }

    private static Operator build(Ceed ceed, QFunction physics) {
        return ceed.operator(physics)
                .active("input", POINTS)
                .active("output", POINTS)
                .build();
    }

    private void assertActsAs(Settings settings, Ceed ceed, Operator operator) {
        CeedVector output = ceed.vector(POINTS);
        operator.apply(ceed.vector(x), output);
        assertClose(
                "the output",
                output.toArray(),
                Arrays.stream(x).map(settings::at).toArray());
    }
}
