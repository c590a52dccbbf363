package dev.jceed.internal.benchmarks;

import dev.jceed.Operator;
import dev.jceed.internal.bakeoff.BakeOff;
import dev.jceed.internal.bakeoff.Case;
import dev.jceed.internal.bakeoff.Choices;
import dev.jceed.internal.bakeoff.Geometry;
import dev.jceed.internal.bakeoff.Layout;
import dev.jceed.internal.bakeoff.Measurement;
import dev.jceed.internal.bakeoff.Problem;
import dev.jceed.internal.bakeoff.Size;
import org.openjdk.jmh.annotations.Param;

/** A benchmark on one bake-off case. The parameters mean what the options of {@code jceed bp} mean. */
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up
public abstract class BakeOffBenchmark extends BackendBenchmark {
    @Param("3")
    public int problem;

    @Param("4")
    public int degree;

    @Param("stored")
    public String geometry;

    @Param("interleaved")
    public String layout;

    long unknowns;
    BakeOff bakeOff;

    /** The size {@code auto} is the default of {@code jceed bp}. */
    final void pose(String sizeName) {
        Size size = sizeName.equals("auto") ? Measurement.defaultSize(ceed) : Size.parse(sizeName);
        Geometry mode = Choices.named(geometry, Geometry.values());
        Case posed = Case.of(Problem.numbered(problem), degree, size, mode, Choices.named(layout, Layout.values()));
        unknowns = posed.unknowns();
        bakeOff = new BakeOff(ceed, posed, arena);
    }

    /** Queues some applies, then waits for them. */
    final void apply(Operator operator, int times) {
        for (int i = 0; i < times; i++) {
            operator.apply(bakeOff.input(), bakeOff.output());
        }
        ceed.finish();
    }
}
