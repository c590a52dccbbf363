package dev.jceed.conformance;

import static dev.jceed.Eval.INTERP;
import static dev.jceed.conformance.Numbers.assertClose;
import static dev.jceed.conformance.Problem.U;
import static dev.jceed.conformance.Problem.V;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.Quadrature;
import dev.jceed.conformance.Layout.Kind;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.Platform;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;

/** Once the JIT has compiled it, an apply on a GPU allocates nothing on the Java heap. */
class WarmApplyTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** Several times the depth of the queue, so that a round also has the applies that must wait. */
    private static final int APPLIES_PER_ROUND = 500;

    private static final int MOST_ROUNDS = 400;

    @BeforeEach
    void needsAGpu(Platform platform) {
        assumeTrue(platform.isGpu(), "the promise is the GPU backends'");
    }

    @BackendTest
    void withNoParameters(Ceed ceed) {
        assertAllocatesNothing(ceed, Problem.linear());
    }

    @BackendTest
    void withParameters(Ceed ceed) {
        assertAllocatesNothing(ceed, Problem.linear().withLawAsParameters());
    }

    @BackendTest
    void withATableOfParametersAndPhysicsThatCanFail(Ceed ceed) {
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

        long bytes = Long.MAX_VALUE;
        for (int round = 0; round < MOST_ROUNDS && bytes > 0; round++) {
            bytes = allocatedByRound(instance.operator(), instance.vector(U), instance.vector(V));
        }

        assertThat(bytes)
                .as("the bytes that %d applies allocate", APPLIES_PER_ROUND)
                .isZero();
        assertClose(
                "the output",
                instance.read(V),
                Numbers.times(2, DenseOracle.action(problem, values).get(V)));
    }

    private static long allocatedByRound(Operator operator, CeedVector u, CeedVector v) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < APPLIES_PER_ROUND; i += 2) {
            operator.apply(u, v);
            operator.add(u, v);
        }
        long bytes = THREADS.getCurrentThreadAllocatedBytes() - before;
        assertThat(before).as("the JVM's count of this thread's bytes").isPositive();
        return bytes;
    }
}
