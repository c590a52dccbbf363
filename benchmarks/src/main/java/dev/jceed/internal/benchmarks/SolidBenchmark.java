package dev.jceed.internal.benchmarks;

import dev.jceed.CeedVector;
import dev.jceed.Norm;
import dev.jceed.fem.Form;
import dev.jceed.fem.FormOperator;
import dev.jceed.fem.FormPoint;
import dev.jceed.fem.Material;
import dev.jceed.fem.Mesh;
import dev.jceed.fem.Simulation;
import dev.jceed.fem.Solid;
import dev.jceed.fem.Space;
import dev.jceed.fem.Tensor;
import dev.jceed.internal.bakeoff.Problem;
import dev.jceed.internal.bakeoff.Size;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** A Neo-Hookean block: Newton's method on it, and its derived Jacobian beside a hand-written one. */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Measurement(iterations = 1)
@SuppressWarnings({"NullAway.Init", "serial"}) // JMH sets the parameters, and no term is ever stored
public class SolidBenchmark extends BackendBenchmark {
    private static final int APPLIES = 16;
    private static final int ROUNDS = 5;
    private static final double LAMBDA = 3;
    private static final double MU = 2;
    private static final Material MATERIAL = Material.neoHookean(5.2, 0.3);

    @Param("2")
    public int degree;

    @Param("auto")
    public String size;

    private record Jacobians(FormOperator derived, FormOperator handWritten, CeedVector input, CeedVector output) {}

    private Mesh mesh;
    private @Nullable Jacobians jacobians;

    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Counts {
        public long unknowns;
        public long newtonSteps;
        public long mostLinearIterations;
        public long linearIterations;
        public double setUpSeconds;

        /** The preconditioner's update, the linear solve and the line search. */
        public double longestStepSeconds;

        private long mark;

        private double lap() {
            long before = mark;
            mark = System.nanoTime();
            return (mark - before) / 1e9;
        }
    }

    /** One apply of each, from its fastest round. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Applies {
        public double derivedMillis;
        public double handWrittenMillis;
        public double ratio;
    }

    @Override
    void prepare() {
        String usual = ceed.resource().startsWith("/gpu/") ? "5e6" : "1e5";
        // Any problem with three components sizes the box.
        mesh = Size.parse(size.equals("auto") ? usual : size)
                .box(Problem.numbered(4), degree)
                .mesh();
    }

    /** Clamped below, and pressed by about 4% and sheared from above, in one load step. At 9% a fine mesh is unstable. */
    @Benchmark
    @Warmup(iterations = 0)
    public void newton(Counts counts) {
        counts.lap();
        Solid block = Solid.on(mesh, degree, MATERIAL).clamp("zmin").traction("zmax", 0.04, 0.02, -0.2);
        try (Simulation run = block.quasistatic(1)
                .monitor((_, _, _, linearIterations) -> {
                    counts.newtonSteps++;
                    counts.linearIterations += linearIterations;
                    counts.mostLinearIterations = Math.max(counts.mostLinearIterations, linearIterations);
                    counts.longestStepSeconds = Math.max(counts.longestStepSeconds, counts.lap());
                })
                .start(ceed)) {
            counts.unknowns = block.space().length();
            counts.setUpSeconds = counts.lap();
            run.advance();
        }
    }

    /** The two take turns, so that a change of the device's clock rate affects both. */
    @Benchmark
    @Warmup(iterations = 1)
    public void jacobian(Applies applies) {
        applies.derivedMillis = Double.POSITIVE_INFINITY;
        applies.handWrittenMillis = Double.POSITIVE_INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            applies.derivedMillis = Math.min(applies.derivedMillis, millis(jacobians().derived));
            applies.handWrittenMillis = Math.min(applies.handWrittenMillis, millis(jacobians().handWritten));
        }
        applies.ratio = applies.derivedMillis / applies.handWrittenMillis;
    }

    private double millis(FormOperator jacobian) {
        long start = System.nanoTime();
        for (int i = 0; i < APPLIES; i++) {
            jacobian.apply(jacobians().input, jacobians().output);
        }
        ceed.finish();
        return (System.nanoTime() - start) / 1e6 / APPLIES;
    }

    /** The warm-up builds them, and sees that they agree. */
    private Jacobians jacobians() {
        if (jacobians == null) {
            Space space = Space.vector(mesh, degree);
            CeedVector u = ceed.vector(
                    space.interpolate(
                                    (_, y, z) -> 0.1 * y * z,
                                    (x, _, _) -> 0.05 * x * x,
                                    (x, _, z) -> -0.1 * z * (1 + x))
                            .values(),
                    arena);
            FormOperator derived = Form.on(space)
                    .cells(p -> test(p, MATERIAL.stress(Tensor.of(p::gradient))))
                    .build(ceed, arena)
                    .jacobian(arena);
            derived.linearizeAt(u);
            FormOperator handWritten = Form.on(space)
                    .field("u", space, u)
                    .cells(SolidBenchmark::tangent)
                    .build(ceed, arena);
            CeedVector input = ceed.vector(new Random(1).doubles(space.length()).toArray(), arena);
            CeedVector output = ceed.vector(space.length(), arena);
            try (CeedVector other = ceed.vector(space.length())) {
                derived.apply(input, output);
                handWritten.apply(input, other);
                other.axpy(-1, output);
                if (!(other.norm(Norm.TWO) < 1e-12 * output.norm(Norm.TWO))) {
                    throw new IllegalStateException("the two Jacobians disagree");
                }
            }
            jacobians = new Jacobians(derived, handWritten, input, output);
        }
        return jacobians;
    }

    /** dP = mu dF + (mu - lambda ln J) G dF^T G + lambda (G : dF) G, where G = F^-T. */
    private static void tangent(FormPoint p) {
        Tensor f = Tensor.of((c, d) -> p.gradient("u", c, d)).plusIdentity(1);
        Tensor g = f.inverse().transpose();
        Tensor change = Tensor.of(p::gradient);
        Tensor product = g.times(change.transpose());
        Tensor factor = product.times(MU - LAMBDA * Math.log(f.determinant())).plusIdentity(LAMBDA * product.trace());
        test(p, change.times(MU).plus(factor.times(g)));
    }

    private static void test(FormPoint p, Tensor stress) {
        for (int k = 0; k < 9; k++) {
            p.timesTestGradient(k / 3, k % 3, stress.get(k / 3, k % 3));
        }
    }
}
