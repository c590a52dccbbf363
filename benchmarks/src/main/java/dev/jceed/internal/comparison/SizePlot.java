package dev.jceed.internal.comparison;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Throughput against the logarithm of the size, under the limit that the copy bandwidth sets. */
final class SizePlot {
    private static final int TOP = 70;
    private static final int WIDTH = 800;
    private static final int HEIGHT = 340;
    private static final String LIMIT = "#777";

    private SizePlot() {}

    /** {@code bandwidth} is in GB/s. */
    static String svg(String setting, List<Match> matches, OptionalDouble bandwidth) {
        ToDoubleFunction<Match> limit = match -> bandwidth.orElse(0)
                * match.ours().job().unknowns()
                / Math.max(1, match.ours().job().leastBytes());
        ToDoubleFunction<Match> theirs = match -> match.baseline().gdofPerSecond();
        ToDoubleFunction<Match> ours = match -> match.ours().gdofPerSecond();
        ToDoubleFunction<Match> decades =
                match -> Math.log10((double) match.ours().job().unknowns());
        double greatest = Stream.of(limit, theirs, ours)
                .flatMapToDouble(rate -> matches.stream().mapToDouble(rate))
                .max()
                .orElseThrow();
        DoubleSummaryStatistics sizes = matches.stream().mapToDouble(decades).summaryStatistics();
        int first = (int) Math.round(sizes.getMin());
        int last = (int) Math.round(sizes.getMax());
        Svg.Panel panel = new Svg.Panel(Svg.LEFT, TOP, WIDTH, HEIGHT, first, last, Svg.ticks(greatest));
        Svg svg = new Svg(
                Svg.LEFT + WIDTH + 40, TOP + HEIGHT + 50, "BP3 at degree 4: billions of unknowns a second", setting);
        svg.grid(panel);
        IntStream.rangeClosed(first, last).forEach(decade -> svg.label(panel, decade, "1e" + decade));
        svg.text(Svg.LEFT + WIDTH / 2.0, TOP + HEIGHT + 36, Svg.CENTRED, "Unknowns");
        if (bandwidth.isPresent()) {
            List<Svg.Point> points = panel.points(matches, decades, limit);
            svg.line(points, LIMIT, 1);
            Svg.Point start = points.getFirst();
            svg.text(start.x(), start.y() - 6, "fill='" + LIMIT + "'", "The limit of the copy bandwidth");
        }
        svg.curve(panel.points(matches, decades, theirs), Svg.THEIRS);
        svg.curve(panel.points(matches, decades, ours), Svg.OURS);
        return svg.toString();
    }
}
