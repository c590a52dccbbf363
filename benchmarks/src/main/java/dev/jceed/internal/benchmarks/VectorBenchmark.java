package dev.jceed.internal.benchmarks;

import dev.jceed.CeedVector;
import dev.jceed.internal.benchmarks.TransferBenchmark.Traffic;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Arithmetic on whole vectors. The rows that end in {@code :bytes} are the bytes read and written a second. */
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up
public class VectorBenchmark extends BackendBenchmark {
    @Param("10000000")
    public int entries;

    private CeedVector x;
    private CeedVector y;

    @Override
    void prepare() {
        Random random = new Random(1);
        x = ceed.vector(random.doubles(entries).toArray(), arena);
        y = ceed.vector(random.doubles(entries).toArray(), arena);
    }

    @Benchmark
    public void axpy(Traffic traffic) {
        y.axpy(0.5, x);
        ceed.finish();
        traffic.bytes += 3L * entries * Double.BYTES;
    }

    @Benchmark
    public double dot(Traffic traffic) {
        traffic.bytes += 2L * entries * Double.BYTES;
        return x.dot(y);
    }
}
