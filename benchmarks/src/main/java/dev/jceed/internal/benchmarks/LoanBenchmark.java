package dev.jceed.internal.benchmarks;

import dev.jceed.Operator;
import dev.jceed.VectorView;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.TearDown;

/** An apply from one borrowed host segment to another: two copies with separate memory, none with unified memory. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up
public class LoanBenchmark extends BakeOffBenchmark {
    @Param("auto")
    public String size;

    /**
     * Whose memory is lent: an {@code arena}'s, as a host library's would be, or that of another {@code vector}'s view,
     * which in unified mode the GPU runtime allocated.
     */
    @Param("arena")
    public String owner;

    private final List<VectorView> views = new ArrayList<>();
    private Operator operator;
    private MemorySegment x;
    private MemorySegment y;

    @Override
    void prepare() {
        pose(size);
        operator = bakeOff.newOperator();
        x = lendable();
        y = lendable();
        bakeOff.input().copyTo(x);
    }

    private MemorySegment lendable() {
        return switch (owner) {
            case "arena" -> arena.allocate(ValueLayout.JAVA_DOUBLE, unknowns);
            case "vector" -> {
                views.add(ceed.vector(unknowns, arena).write());
                yield views.getLast().segment();
            }
            default -> throw new IllegalArgumentException("The owner is arena or vector, not '" + owner + "'");
        };
    }

    /** The end of the output's loan is the wait. */
    @Benchmark
    public void applyOnLoans() {
        try (var _ = bakeOff.input().borrowInput(x);
                var _ = bakeOff.output().borrowOutput(y)) {
            operator.apply(bakeOff.input(), bakeOff.output());
        }
    }

    @TearDown
    public void closeViews() {
        views.forEach(VectorView::close);
    }
}
