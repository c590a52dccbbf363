package dev.jceed.internal.benchmarks;

import dev.jceed.internal.bakeoff.Problem;
import dev.jceed.internal.bakeoff.Size;
import java.util.concurrent.TimeUnit;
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

/** The solve of a {@link FixedLaplace}. */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Measurement(iterations = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up
public class MultigridBenchmark extends BackendBenchmark {
    @Param("4")
    public int degree;

    @Param("auto")
    public String size;

    private FixedLaplace posed;

    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Counts {
        public long iterations;
        public long unknowns;

        /** From nothing to a solver, mesh included, in a JVM that had run none of this before. */
        public double setUpSeconds;
    }

    @Override
    void prepare() {
        Size wanted = size.equals("auto") ? dev.jceed.internal.bakeoff.Measurement.defaultSize(ceed) : Size.parse(size);
        posed = new FixedLaplace(ceed, wanted.box(Problem.numbered(3), degree), degree, arena);
    }

    @Benchmark
    @Warmup(iterations = 2)
    public void solve(Counts counts) {
        counts.iterations = posed.solve();
        counts.unknowns = posed.distribution().totalLength();
        counts.setUpSeconds = posed.setUpSeconds;
    }
}
