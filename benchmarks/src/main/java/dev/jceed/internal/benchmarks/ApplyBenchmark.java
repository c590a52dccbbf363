package dev.jceed.internal.benchmarks;

import dev.jceed.Operator;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The throughput of a warm operator. An operation is one apply, and {@code apply:unknowns} is unknowns a second. */
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up
public class ApplyBenchmark extends BakeOffBenchmark {
    /** Applies between two waits, as in a solver, so that the device does not idle after each. */
    private static final int QUEUED = 32;

    @Param("auto")
    public String size;

    private Operator operator;

    @State(Scope.Thread)
    @AuxCounters
    public static class Work {
        public long unknowns;
    }

    @Override
    void prepare() {
        pose(size);
        operator = bakeOff.newOperator();
    }

    @Benchmark
    @OperationsPerInvocation(QUEUED)
    public void apply(Work work) {
        apply(operator, QUEUED);
        work.unknowns += QUEUED * unknowns;
    }
}
