package dev.jceed.internal.comparison;

import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Throughput against the logarithm of the size, under the limit that the copy bandwidth sets. */
final class SizePlot {
    private static final int TOP = 70;
    private static final int WIDTH = 800;
    private static final int HEIGHT = 340;
    private static final String LIMIT = "#777";

    private final List<Match> matches;
    private final List<BigDecimal> ticks;
    private final int firstDecade;
    private final int lastDecade;

    /** {@code bandwidth} is in GB/s. */
    static String svg(String setting, List<Match> matches, OptionalDouble bandwidth) {
        ToDoubleFunction<Match> limit = match -> bandwidth.orElse(0)
                * match.ours().job().unknowns()
                / Math.max(1, match.ours().job().leastBytes());
        SizePlot plot = new SizePlot(matches, limit);
        Svg svg = new Svg(
                Svg.LEFT + WIDTH + 40, TOP + HEIGHT + 50, "BP3 at degree 4: billions of unknowns a second", setting);
        plot.drawAxes(svg);
        if (bandwidth.isPresent()) {
            List<Svg.Point> points = plot.points(limit);
            svg.line(points, LIMIT, 1);
            svg.text(
                    points.getFirst().x(),
                    points.getFirst().y() - 6,
                    "fill='" + LIMIT + "'",
                    "The limit of the copy bandwidth");
        }
        svg.curve(plot.points(match -> match.baseline().gdofPerSecond()), Svg.THEIRS);
        svg.curve(plot.points(match -> match.ours().gdofPerSecond()), Svg.OURS);
        return svg.toString();
    }

    private SizePlot(List<Match> matches, ToDoubleFunction<Match> limit) {
        this.matches = matches;
        ticks = Svg.ticks(matches.stream()
                .flatMap(match -> Stream.of(
                        match.ours().gdofPerSecond(), match.baseline().gdofPerSecond(), limit.applyAsDouble(match)))
                .max(Double::compare)
                .orElseThrow());
        DoubleSummaryStatistics decades =
                matches.stream().mapToDouble(SizePlot::decades).summaryStatistics();
        firstDecade = (int) Math.round(decades.getMin());
        lastDecade = (int) Math.round(decades.getMax());
    }

    private void drawAxes(Svg svg) {
        svg.grid(Svg.LEFT, TOP, WIDTH, HEIGHT, ticks);
        for (int decade = firstDecade; decade <= lastDecade; decade++) {
            svg.text(x(decade), TOP + HEIGHT + 16, Svg.CENTRED, "1e" + decade);
        }
        svg.text(Svg.LEFT + WIDTH / 2.0, TOP + HEIGHT + 36, Svg.CENTRED, "Unknowns");
    }

    private static double decades(Match match) {
        return Math.log10((double) match.ours().job().unknowns());
    }

    /** The axis has half a decade to spare at each end. */
    private double x(double decades) {
        return Svg.LEFT + WIDTH * (decades - firstDecade + 0.5) / (lastDecade - firstDecade + 1);
    }

    private List<Svg.Point> points(ToDoubleFunction<Match> rate) {
        double greatest = ticks.getLast().doubleValue();
        return matches.stream()
                .map(match ->
                        new Svg.Point(x(decades(match)), TOP + HEIGHT * (1 - rate.applyAsDouble(match) / greatest)))
                .toList();
    }
}
