package dev.jceed.internal.benchmarks;

import dev.jceed.Ceed;
import java.lang.foreign.Arena;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The backend of one trial, and the run lengths that all benchmarks share. */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up
public abstract class BackendBenchmark {
    /** A resource with its options, such as {@code /gpu/hip/gen:memory=unified}. */
    @Param("auto")
    public String backend;

    Ceed ceed;

    /** What lives as long as the trial. */
    Arena arena;

    @Setup
    public final void open() {
        ceed = Ceed.open(backend);
        arena = Arena.ofShared();
        prepare();
        ceed.finish();
    }

    abstract void prepare();

    @TearDown
    public final void close() {
        try (Ceed _ = ceed) {
            arena.close();
        }
    }
}
