package dev.jceed.conformance;

import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.INTERP;
import static dev.jceed.conformance.Numbers.assertClose;
import static dev.jceed.conformance.Problem.U;
import static dev.jceed.conformance.Problem.V;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Quadrature;
import dev.jceed.conformance.Layout.Kind;
import dev.jceed.testing.BackendTest;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;

/** Which vectors an apply reads and writes. {@link Agreement} tries each form of apply that an operator allows. */
class ApplyTest {
    private static final int ELEMENTS = 11;

    private final Random random = new Random(3);
    private final Basis basis = Basis.lagrange(2, 2, Quadrature.gauss(4));
    private final Layout nodes = Layout.random(random, Kind.INTERLEAVED, ELEMENTS, 9, 2);
    private final Layout points = Layout.pointData(ELEMENTS, 16, 2);

    @BackendTest
    @Tag("t505")
    void everyKindOfFieldMayBeActiveOrPassiveOnEitherSide(Ceed ceed) {
        Layout activePoints = Layout.within(random, nodes.length(), ELEMENTS, 16, 1);
        Layout others = Layout.random(random, Kind.BLOCKED, ELEMENTS, 9, 1);

        Agreement.check(
                ceed,
                Problem.linear()
                        .writes("flux", others, basis, GRAD)
                        .reads(U, nodes, basis, GRAD)
                        .reads("coefficient", others, basis, INTERP)
                        .writes(V, nodes, basis, INTERP)
                        .reads(U, activePoints)
                        .weights(basis)
                        .writes("state", points)
                        .reads("geometry", points)
                        .reads(U, nodes, basis, INTERP)
                        .writes(V, activePoints)
                        .reads("potential", others, basis, GRAD)
                        .writes("reaction", others, basis, INTERP)
                        .writes(V, nodes, basis, GRAD));
    }

    @BackendTest
    void anOperatorMayHaveWeightsAsItsOnlyInput(Ceed ceed) {
        Agreement.check(
                ceed,
                Problem.linear().weights(basis).writes(V, nodes, basis, INTERP).writes("state", points));
    }

    @BackendTest
    void twoPassiveOutputsIntoOneVectorAreSummed(Ceed ceed) {
        Agreement.check(
                ceed, twoPassiveOutputs("state", "state").reads(U, points).writes(V, points));
    }

    @BackendTest
    void anOperatorMayHaveNoActiveOutput(Ceed ceed) {
        Agreement.check(
                ceed, twoPassiveOutputs("first", "second").reads(U, points).writes("third", points));
    }

    @BackendTest
    void anOperatorMayHaveNoActiveInput(Ceed ceed) {
        Agreement.check(
                ceed, twoPassiveOutputs("first", "second").reads("data", points).writes(V, points));
    }

    @BackendTest
    @Tag("t503")
    void anOperatorMayHaveNoActiveField(Ceed ceed) {
        Agreement.check(
                ceed, twoPassiveOutputs("first", "second").reads("data", points).writes("third", points));
    }

    private Problem twoPassiveOutputs(String first, String second) {
        return Problem.linear().writes(first, points).writes(second, points);
    }

    @BackendTest
    void bindChangesLaterAppliesAndNotThoseAlreadyQueued(Ceed ceed) {
        Problem problem = withState();
        Map<String, double[]> before = problem.randomValues(4);
        Map<String, double[]> after = new HashMap<>(before);
        after.put("old", Numbers.random(random, points.length()));
        Instance instance = new Instance(ceed, problem, before);
        CeedVector otherOld = points.vector(ceed, after.get("old"));
        CeedVector otherNew = ceed.vector(points.restriction());
        CeedVector otherV = ceed.vector(nodes.restriction());

        instance.apply();
        instance.operator().bind("field1", otherOld);
        instance.operator().bind("field2", otherNew);
        instance.operator().apply(instance.vector(U), otherV);

        assertClose(
                "the second output",
                otherV.toArray(),
                DenseOracle.action(problem, after).get(V));
        assertClose(
                "the second state",
                points.read(otherNew),
                DenseOracle.action(problem, after).get("new"));
        assertClose(
                "the first output",
                instance.read(V),
                DenseOracle.action(problem, before).get(V));
        assertClose(
                "the first state",
                instance.read("new"),
                DenseOracle.action(problem, before).get("new"));
    }

    @BackendTest
    void oldAndNewStateSwapVectorsBetweenQueuedSteps(Ceed ceed) {
        Problem problem = withState();
        Map<String, double[]> values = problem.randomValues(5);
        Instance instance = new Instance(ceed, problem, values);
        CeedVector[] state = {instance.vector("old"), instance.vector("new")};
        CeedVector[] field = {instance.vector(U), instance.vector(V)};

        for (int step = 0; step < 4; step++) {
            instance.operator().bind("field1", state[step % 2]);
            instance.operator().bind("field2", state[1 - step % 2]);
            instance.operator().apply(field[step % 2], field[1 - step % 2]);
            Map<String, double[]> action = DenseOracle.action(problem, values);
            values = Map.of(U, action.get(V), "old", action.get("new"));
        }

        assertClose("the field", instance.read(U), values.get(U));
        assertClose("the state", instance.read("old"), values.get("old"));
    }

    @BackendTest
    void aPassiveInputIsReadAfreshByEachApply(Ceed ceed) {
        Problem problem = withState();
        Instance instance = new Instance(ceed, problem, problem.randomValues(6));
        instance.apply();

        Map<String, double[]> changed = problem.randomValues(7);
        instance.write(changed);
        instance.apply();

        assertClose(
                "the output",
                instance.read(V),
                DenseOracle.action(problem, changed).get(V));
    }

    @BackendTest
    void aVectorMayBeReadAsTheInputAndAsAPassiveFieldAtOnce(Ceed ceed) {
        Layout alias = Layout.within(random, nodes.length(), ELEMENTS, 16, 2);
        Problem problem = Problem.linear()
                .reads(U, nodes, basis, INTERP)
                .reads("same", alias)
                .writes(V, nodes, basis, INTERP, INTERP);
        Map<String, double[]> values = problem.randomValues(8);
        Instance instance = new Instance(ceed, problem, values);

        instance.operator().bind("field1", instance.vector(U));
        instance.apply();

        values.put("same", values.get(U));
        assertClose(
                "the output",
                instance.read(V),
                DenseOracle.action(problem, values).get(V));
    }

    private Problem withState() {
        return Problem.linear()
                .reads(U, nodes, basis, INTERP)
                .reads("old", points)
                .writes("new", points)
                .writes(V, nodes, basis, GRAD);
    }
}
