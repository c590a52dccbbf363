package dev.jceed.conformance;

import static dev.jceed.Eval.INTERP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jceed.Basis;
import dev.jceed.Body;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import dev.jceed.Usage;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import java.util.List;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;

/** A kernel holds captured values as constants, so no operator may run once one has changed. */
class CapturedValuesTest {
    private static final Basis BASIS = Basis.lagrange(1, 2, Quadrature.gauss(3));
    private static final Restriction NODES = Restriction.strided(2, 3, 1, 6, new Restriction.Strides(1, 1, 3));

    private final double[] values = new Random(5).doubles(6, 0.5, 2).toArray();
    private double time = 1;
    private CeedVector u;
    private CeedVector v;

    @BeforeEach
    void vectors(Ceed ceed) {
        u = ceed.vector(values);
        v = ceed.vector(values.length);
    }

    private static QFunction physics(Body.Of2 body) {
        return QFunction.named("heat")
                .input("u", 1, INTERP)
                .output("v", 1, INTERP)
                .body(body);
    }

    private static Operator build(Ceed ceed, QFunction physics) {
        return ceed.operator(physics)
                .active("u", NODES, BASIS)
                .active("v", NODES, BASIS)
                .build();
    }

    private static void assertNamesTheTime(ThrowingCallable call) {
        assertThatIllegalStateException()
                .isThrownBy(call)
                .withMessageContainingAll(
                        "'heat'", "CapturedValuesTest.time has changed from 1.0 to 2.0", "parameters(...)");
    }

    @BackendTest
    void anApplyThrowsAndWritesNothingWhileACapturedFieldDiffers(Ceed ceed) {
        Operator operator = build(ceed, physics((x, y) -> y[0] = time * x[0]));
        operator.apply(u, v);
        double[] before = v.toArray();

        time = 2;
        assertNamesTheTime(() -> operator.apply(u, v));
        assertNamesTheTime(() -> operator.add(u, v));
        assertThat(v.toArray()).isEqualTo(before);

        time = 1;
        operator.add(u, v);
        Numbers.assertClose("the sum", v.toArray(), Numbers.times(2, before));
    }

    @BackendTest
    @OneTier
    void aBuildThrowsAndLeavesNothingIfACapturedFieldHasChanged(Ceed ceed) {
        QFunction physics = physics((x, y) -> y[0] = time * x[0]);
        Usage before = ceed.usage();
        time = 2;

        assertNamesTheTime(() -> build(ceed, physics));
        assertThat(ceed.usage()).isEqualTo(before);
    }

    @BackendTest
    @OneTier
    void whatIsDerivedFromAnOperatorThrowsToo(Ceed ceed) {
        Operator operator = build(ceed, physics((x, y) -> y[0] = time * x[0]));
        Operator steady = build(ceed, physics((x, y) -> y[0] = x[0]));
        Operator composite = ceed.composite(List.of(steady, operator)).build();
        Operator jacobian = operator.linearize().build();
        jacobian.linearizeAt(u);
        Basis linear = Basis.lagrange(1, 1, Quadrature.gauss(3));
        Restriction corners = Restriction.strided(2, 2, 1, 4, new Restriction.Strides(1, 1, 2));
        Operator coarse = operator.coarsen().space(corners, linear).build().coarse();
        operator.assembly().diagonal(v);
        time = 2;

        assertNamesTheTime(() -> composite.apply(u, v));
        assertNamesTheTime(() -> jacobian.apply(u, v));
        assertNamesTheTime(() -> coarse.apply(ceed.vector(new double[4]), ceed.vector(4)));
        assertNamesTheTime(() -> operator.assembly().diagonal(v));
        assertNamesTheTime(() -> composite.assembly().diagonal(v));
        assertNamesTheTime(() -> operator.assembly().coordinateValues(ceed.vector(18)));
        assertNamesTheTime(() -> operator.assembly().elementInverse());
        assertNamesTheTime(() -> operator.linearize().build());
        assertNamesTheTime(() -> ceed.composite(List.of(steady, operator)).build());
        assertThat(composite.describe()).contains("heat");
    }

    @BackendTest
    @OneTier
    void aWarmApplyThatChecksCapturedValuesAllocatesNothing(Ceed ceed, Platform platform) {
        assumeTrue(platform.isGpu(), "an apply on the CPU allocates a few small objects");
        double[][] table = {{1, 2, 3}, {4, 5, 6}};
        Operator operator = build(ceed, physics((x, y) -> y[0] = time * table[x[0] > 1 ? 1 : 0][2] * x[0]));

        HeapAllocationTest.assertAllocatesNothingOnceWarm(() -> operator.apply(u, v));
    }
}
