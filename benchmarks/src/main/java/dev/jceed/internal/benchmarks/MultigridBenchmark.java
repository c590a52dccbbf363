package dev.jceed.internal.benchmarks;

import dev.jceed.CeedVector;
import dev.jceed.fem.Dirichlet;
import dev.jceed.fem.Form;
import dev.jceed.fem.PMultigrid;
import dev.jceed.fem.Solver;
import dev.jceed.fem.Space;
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

/** BP3 with its boundary fixed and a random load, solved to 1e-8 by conjugate gradients with p-multigrid. */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Measurement(iterations = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up
public class MultigridBenchmark extends BackendBenchmark {
    @Param("4")
    public int degree;

    @Param("auto")
    public String size;

    private record Posed(Solver solver, CeedVector load, CeedVector solution, double seconds) {}

    private @Nullable Posed posed;

    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Counts {
        public long iterations;
        public long unknowns;

        /** From nothing to a solver, mesh included, in a JVM that had run none of this before. */
        public double setUpSeconds;
    }

    @Override
    void prepare() {}

    /** The warm-up has done the set-up. */
    @Benchmark
    @Warmup(iterations = 2)
    public void solve(Counts counts) {
        if (posed == null) {
            posed = pose();
        }
        counts.iterations = posed.solver.solve(posed.load, posed.solution).iterations();
        counts.unknowns = posed.load.length();
        counts.setUpSeconds = posed.seconds;
    }

    private Posed pose() {
        long start = System.nanoTime();
        Size wanted = size.equals("auto") ? dev.jceed.internal.bakeoff.Measurement.defaultSize(ceed) : Size.parse(size);
        Space space = Space.scalar(wanted.box(Problem.numbered(3), degree).mesh(), degree);
        Form laplace = Form.on(space).quadratureDegree(2 * degree + 2).cells(p -> {
            for (int d = 0; d < 3; d++) {
                p.timesTestGradient(d, p.gradient(d));
            }
        });
        Dirichlet fixed = Dirichlet.on(space).fix("boundary", 0);
        PMultigrid multigrid =
                PMultigrid.builder(laplace.build(ceed, arena), fixed).build(arena);
        CeedVector load = ceed.vector(new Random(1).doubles(space.size()).toArray(), arena);
        load.fill(0, ceed.entries(space.size(), fixed.entries(), arena));
        Solver solver = Solver.conjugateGradients(ceed, space.size(), multigrid.matrix())
                .preconditioner(multigrid)
                .build(arena);
        CeedVector solution = ceed.vector(space.size(), arena);
        ceed.finish();
        return new Posed(solver, load, solution, (System.nanoTime() - start) / 1e9);
    }
}
