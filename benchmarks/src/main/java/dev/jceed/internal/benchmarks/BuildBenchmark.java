package dev.jceed.internal.benchmarks;

import dev.jceed.Operator;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;

/** The whole life of a small operator whose kernel is in the cache. No other operator keeps its module loaded. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class BuildBenchmark extends BakeOffBenchmark {
    @Override
    void prepare() {
        pose("3x2x4");
        buildApplyClose();
    }

    @Benchmark
    public void buildApplyClose() {
        try (Operator operator = bakeOff.newOperator()) {
            apply(operator, 1);
        }
    }
}
