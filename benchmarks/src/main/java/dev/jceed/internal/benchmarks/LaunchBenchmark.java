package dev.jceed.internal.benchmarks;

import dev.jceed.Operator;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;

/** The fixed cost of an apply, seen on a mesh of one element. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up
public class LaunchBenchmark extends BakeOffBenchmark {
    private static final int QUEUED = 256;

    private Operator operator;

    @Override
    void prepare() {
        pose("1x1x1");
        operator = bakeOff.newOperator();
    }

    /** From the call until the device is done. */
    @Benchmark
    public void roundTrip() {
        apply(operator, 1);
    }

    /** What each of many applies adds to one wait. */
    @Benchmark
    @OperationsPerInvocation(QUEUED)
    public void queued() {
        apply(operator, QUEUED);
    }
}
