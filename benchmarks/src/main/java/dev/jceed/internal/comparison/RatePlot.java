package dev.jceed.internal.comparison;

import dev.jceed.internal.bakeoff.Problem;
import dev.jceed.internal.bakeoff.Result;
import dev.jceed.internal.comparison.Comparison.Pair;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The bake-off as a picture: a row for each comparison, and in it a panel of rate against degree for each problem. */
final class RatePlot {
    private static final int HEAD = 64;
    private static final int WIDTH = 160;
    private static final int HEIGHT = 170;
    private static final int COLUMN = WIDTH + 20;
    private static final int ROW = HEIGHT + 110;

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
        List<Integer> degrees = comparison.degrees();
        int left = Svg.LEFT;
        for (Problem problem : comparison.problems()) {
            Svg.Panel panel =
                    new Svg.Panel(left, top + 54, WIDTH, HEIGHT, degrees.getFirst(), degrees.getLast(), ticks);
            Comparison part = comparison.only(problem);
            svg.grid(panel);
            String title = String.format(Locale.ROOT, "%s: %.2fx", problem, part.geometricMean());
            svg.text(left + WIDTH / 2.0, panel.top() - 10, Svg.CENTRED, title);
            degrees.forEach(degree -> svg.label(panel, degree, degree.toString()));
            svg.curve(
                    panel.points(
                            part.pairs(), Pair::degree, pair -> pair.theirs().gdofPerSecond()),
                    Svg.THEIRS);
            svg.curve(
                    panel.points(part.pairs(), Pair::degree, pair -> pair.ours().gdofPerSecond()), Svg.OURS);
            left += COLUMN;
        }
    }
}
