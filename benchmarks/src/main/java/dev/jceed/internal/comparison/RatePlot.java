package dev.jceed.internal.comparison;

import dev.jceed.internal.bakeoff.Problem;
import dev.jceed.internal.bakeoff.Result;
import dev.jceed.internal.comparison.Comparison.Pair;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** The bake-off as a picture: a row for each comparison, and in it a panel of rate against degree for each problem. */
final class RatePlot {
    private static final int HEAD = 64;
    private static final int PANEL_WIDTH = 160;
    private static final int PANEL_HEIGHT = 170;
    private static final int COLUMN = PANEL_WIDTH + 20;
    private static final int ROW = PANEL_HEIGHT + 110;

    private RatePlot() {}

    static String svg(String setting, List<Comparison> comparisons) {
        Svg svg = new Svg(
                Svg.LEFT + Problem.values().length * COLUMN,
                HEAD + comparisons.size() * ROW,
                "Billions of unknowns a second, by polynomial degree",
                setting);
        for (int row = 0; row < comparisons.size(); row++) {
            drawRow(svg, comparisons.get(row), HEAD + row * ROW);
        }
        return svg.toString();
    }

    private static void drawRow(Svg svg, Comparison comparison, int top) {
        svg.text(
                Svg.LEFT,
                top + 16,
                "font-size='14' font-weight='bold'",
                comparison.title() + ". " + comparison.summary());
        List<BigDecimal> ticks = Svg.ticks(comparison.pairs().stream()
                .flatMap(pair -> Stream.of(pair.ours(), pair.theirs()))
                .mapToDouble(Result::gdofPerSecond)
                .max()
                .orElseThrow());
        int left = Svg.LEFT;
        for (Problem problem : comparison.problems()) {
            Panel panel = new Panel(
                    left, top + 54, comparison.degrees(), ticks.getLast().doubleValue());
            svg.grid(left, panel.top(), PANEL_WIDTH, PANEL_HEIGHT, ticks);
            drawPanel(svg, panel, problem, comparison.only(problem));
            left += COLUMN;
        }
    }

    private static void drawPanel(Svg svg, Panel panel, Problem problem, Comparison part) {
        String title = String.format(Locale.ROOT, "%s: %.2fx", problem, part.geometricMean());
        svg.text(panel.left() + PANEL_WIDTH / 2.0, panel.top() - 10, Svg.CENTRED, title);
        for (int degree : panel.degrees()) {
            svg.text(panel.x(degree), panel.y(0) + 16, Svg.CENTRED, String.valueOf(degree));
        }
        svg.curve(panel.points(part, Pair::theirs), Svg.THEIRS);
        svg.curve(panel.points(part, Pair::ours), Svg.OURS);
    }

    /** Where a panel lies in the picture, and what its axes span. */
    private record Panel(int left, int top, List<Integer> degrees, double topRate) {
        double x(int degree) {
            return left
                    + PANEL_WIDTH * (degree - degrees.getFirst() + 0.5) / (degrees.getLast() - degrees.getFirst() + 1);
        }

        double y(double rate) {
            return top + PANEL_HEIGHT * (1 - rate / topRate);
        }

        List<Svg.Point> points(Comparison part, Function<Pair, Result> program) {
            return part.pairs().stream()
                    .map(program)
                    .map(result -> new Svg.Point(x(result.posed().degree()), y(result.gdofPerSecond())))
                    .toList();
        }
    }
}
