package dev.jceed.internal.benchmarks;

import dev.jceed.CeedVector;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Random;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Copies between ordinary host memory and a vector. The rows that end in {@code :bytes} are bytes a second. */
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up
public class TransferBenchmark extends BackendBenchmark {
    @Param("10000000")
    public int entries;

    private MemorySegment host;
    private CeedVector vector;

    @State(Scope.Thread)
    @AuxCounters
    public static class Traffic {
        public long bytes;
    }

    @Override
    void prepare() {
        host = arena.allocateFrom(
                ValueLayout.JAVA_DOUBLE, new Random(1).doubles(entries).toArray());
        vector = ceed.vector(entries, arena);
        vector.copyFrom(host);
    }

    @Benchmark
    public void toDevice(Traffic traffic) {
        vector.copyFrom(host);
        ceed.finish();
        traffic.bytes += host.byteSize();
    }

    @Benchmark
    public void toHost(Traffic traffic) {
        vector.copyTo(host);
        traffic.bytes += host.byteSize();
    }
}
