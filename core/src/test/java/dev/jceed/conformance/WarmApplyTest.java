package dev.jceed.conformance;

import static dev.jceed.Eval.INTERP;
import static dev.jceed.conformance.Numbers.assertClose;
import static dev.jceed.conformance.Problem.U;
import static dev.jceed.conformance.Problem.V;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.Quadrature;
import dev.jceed.conformance.Layout.Kind;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.Platform;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;

/** Once the JIT has compiled it, an apply on a GPU allocates nothing on the Java heap. */
class WarmApplyTest {
    @BeforeEach
    void needsAGpu(Platform platform) {
        assumeTrue(platform.isGpu(), "the promise is the GPU backends'");
    }

    @BackendTest
    void aWarmApplyWithNoParametersAllocatesNothing(Ceed ceed) {
        assertAllocatesNothing(ceed, Problem.linear());
    }

    @BackendTest
    void aWarmApplyWithParametersAllocatesNothing(Ceed ceed) {
        assertAllocatesNothing(ceed, Problem.linear().withLawAsParameters());
    }

    @BackendTest
    void aWarmApplyWithATableAndPhysicsThatCanFailAllocatesNothing(Ceed ceed) {
        assertAllocatesNothing(ceed, new Problem(RoughLaw.seeded(2)).withLawAsParameters());
    }

    private static void assertAllocatesNothing(Ceed ceed, Problem problem) {
        Basis basis = Basis.lagrange(1, 2, Quadrature.gauss(3));
        Layout nodes = Layout.random(new Random(8), Kind.INTERLEAVED, 2, 3, 1);
        problem.reads(U, nodes, basis, INTERP)
                .reads("data", Layout.pointData(2, 3, 1))
                .writes(V, nodes, basis, INTERP);
        Map<String, double[]> values = problem.randomValues(1);
        Instance instance = new Instance(ceed, problem, values);
        Operator operator = instance.operator();
        CeedVector u = instance.vector(U);
        CeedVector v = instance.vector(V);

        HeapAllocationTest.assertAllocatesNothingOnceWarm(() -> {
            operator.apply(u, v);
            operator.add(u, v);
        });

        assertClose(
                "the output",
                instance.read(V),
                Numbers.times(2, DenseOracle.action(problem, values).get(V)));
    }
}
