package dev.jceed.fem;

import dev.jceed.FileReplacement;
import dev.jceed.internal.annotation.CheckReturnValue;
import dev.jceed.internal.fem.files.Csv;
import dev.jceed.internal.fem.plot.Chart;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Curves over one axis, such as a run's monitors over time. An immutable value, which copies its arrays. */
public final class LinePlot {
    private final String xName;
    private final double[] xs;
    private final List<Chart.Curve> curves;

    private LinePlot(String xName, double[] xs, List<Chart.Curve> curves) {
        this.xName = xName;
        this.xs = xs;
        this.curves = curves;
    }

    /** The horizontal axis, with no curves yet. */
    public static LinePlot over(String name, double[] values) {
        return new LinePlot(name, values.clone(), List.of());
    }

    /**
     * One more curve. Those of one panel share a vertical scale. A value that is not finite leaves a gap.
     *
     * @throws IllegalArgumentException unless there is a value for each of the axis
     */
    @CheckReturnValue
    public LinePlot with(String panel, String name, double[] values) {
        if (values.length != xs.length) {
            throw new IllegalArgumentException(
                    "\"" + name + "\" has " + values.length + " values, but \"" + xName + "\" has " + xs.length);
        }
        Chart.Curve curve = new Chart.Curve(panel, name, values.clone());
        return new LinePlot(
                xName, xs, Stream.concat(curves.stream(), Stream.of(curve)).toList());
    }

    /** Writes a PNG, in the way of {@link Vtu#write}. */
    public void write(Path file) throws IOException {
        FileReplacement.write(file, Chart.draw(xName, xs, curves)::writePng);
    }

    /** Writes the numbers with every digit, as comma-separated values under a row of the axis's and the curves' names. */
    public void writeCsv(Path file) throws IOException {
        FileReplacement.write(
                file,
                out -> Csv.write(
                        out,
                        Stream.concat(Stream.of(xName), curves.stream().map(Chart.Curve::name))
                                .toList(),
                        Stream.concat(Stream.of(xs), curves.stream().map(Chart.Curve::values))
                                .toList()));
    }
}
