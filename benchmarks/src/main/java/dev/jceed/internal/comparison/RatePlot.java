package dev.jceed.internal.comparison;

import static java.util.stream.Collectors.joining;

import dev.jceed.internal.bakeoff.Problem;
import dev.jceed.internal.bakeoff.Result;
import dev.jceed.internal.comparison.Comparison.Pair;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The report as a picture: a row for each comparison, and in it a panel of rate against degree for each problem.
 *
 * <p>It writes SVG text itself, because plotting libraries need {@code java.desktop} and fonts, which GPU nodes lack.
 */
final class RatePlot {
    private static final String OURS = "#0b6fb8";
    private static final String THEIRS = "#c2571a";
    private static final int LEFT = 70;
    private static final int HEAD = 64;
    private static final int PANEL_WIDTH = 160;
    private static final int PANEL_HEIGHT = 170;
    private static final int COLUMN = PANEL_WIDTH + 20;
    private static final int ROW = PANEL_HEIGHT + 110;
    private static final int MOST_TICKS = 6;

    private final StringBuilder svg = new StringBuilder();

    private RatePlot() {}

    static String svg(String setting, List<Comparison> comparisons) {
        return new RatePlot().draw(setting, comparisons);
    }

    private String draw(String setting, List<Comparison> comparisons) {
        int width = LEFT + Problem.values().length * COLUMN;
        int height = HEAD + comparisons.size() * ROW;
        svg.append("<svg xmlns='http://www.w3.org/2000/svg' width='" + width + "' height='" + height + "' viewBox='0 0 "
                + width + " " + height + "' font-family='sans-serif' font-size='12'>\n");
        svg.append("<rect width='100%' height='100%' fill='white'/>\n");
        text(LEFT, 24, "font-size='16' font-weight='bold'", "Billions of unknowns a second, by polynomial degree");
        text(LEFT, 44, "fill='#555'", setting);
        legend(width - 220, OURS, "jceed");
        legend(width - 120, THEIRS, "libCEED");
        for (int row = 0; row < comparisons.size(); row++) {
            drawRow(comparisons.get(row), HEAD + row * ROW);
        }
        return svg.append("</svg>\n").toString();
    }

    private void legend(int x, String colour, String name) {
        line(point(x, 20) + " " + point(x + 24, 20), colour, 2);
        text(x + 30, 24, "fill='" + colour + "'", name);
    }

    private void drawRow(Comparison comparison, int top) {
        text(LEFT, top + 16, "font-size='14' font-weight='bold'", comparison.title() + ". " + comparison.summary());
        double greatest = comparison.pairs().stream()
                .flatMap(pair -> Stream.of(pair.ours(), pair.theirs()))
                .mapToDouble(Result::gdofPerSecond)
                .max()
                .orElseThrow();
        BigDecimal step = tickStep(greatest);
        int ticks = (int) Math.ceil(greatest / step.doubleValue());
        int left = LEFT;
        for (Problem problem : comparison.problems()) {
            Panel panel = new Panel(left, top + 54, comparison.degrees(), ticks * step.doubleValue());
            for (int tick = 0; tick <= ticks; tick++) {
                BigDecimal rate = step.multiply(BigDecimal.valueOf(tick));
                double y = panel.y(rate.doubleValue());
                line(point(left, y) + " " + point(left + PANEL_WIDTH, y), tick == 0 ? "#555" : "#ddd", 1);
                if (left == LEFT) {
                    text(left - 8, y + 4, "text-anchor='end'", rate.toPlainString());
                }
            }
            drawPanel(panel, problem, comparison.only(problem));
            left += COLUMN;
        }
    }

    private void drawPanel(Panel panel, Problem problem, Comparison part) {
        String centred = "text-anchor='middle'";
        String title = String.format(Locale.ROOT, "%s: %.2fx", problem, part.geometricMean());
        text(panel.left() + PANEL_WIDTH / 2.0, panel.top() - 10, centred, title);
        for (int degree : panel.degrees()) {
            text(panel.x(degree), panel.y(0) + 16, centred, String.valueOf(degree));
        }
        curve(panel, part, Pair::theirs, THEIRS);
        curve(panel, part, Pair::ours, OURS);
    }

    private void curve(Panel panel, Comparison part, Function<Pair, Result> program, String colour) {
        List<Result> results = part.pairs().stream().map(program).toList();
        line(
                results.stream()
                        .map(result -> point(panel.x(result), panel.y(result)))
                        .collect(joining(" ")),
                colour,
                2);
        for (Result result : results) {
            svg.append(String.format(
                    Locale.ROOT,
                    "<circle cx='%.1f' cy='%.1f' r='3' fill='%s'/>%n",
                    panel.x(result),
                    panel.y(result),
                    colour));
        }
    }

    /** The least of 1, 2, 5 and 10 times a power of ten that reaches the value in few enough ticks. */
    private static BigDecimal tickStep(double greatest) {
        int exponent = (int) Math.floor(Math.log10(greatest / MOST_TICKS));
        return Stream.of(1, 2, 5)
                .map(digit -> BigDecimal.valueOf(digit, -exponent))
                .filter(step -> step.doubleValue() * MOST_TICKS >= greatest)
                .findFirst()
                .orElse(BigDecimal.valueOf(1, -exponent - 1));
    }

    private void line(String points, String colour, int width) {
        svg.append("<polyline points='" + points + "' fill='none' stroke='" + colour + "' stroke-width='" + width
                + "'/>\n");
    }

    private void text(double x, double y, String attributes, String words) {
        String escaped = words.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replaceAll("\\p{Cntrl}", " ");
        svg.append(String.format(Locale.ROOT, "<text x='%.1f' y='%.1f' %s>%s</text>%n", x, y, attributes, escaped));
    }

    private static String point(double x, double y) {
        return String.format(Locale.ROOT, "%.1f,%.1f", x, y);
    }

    /** Where a panel lies in the picture, and what its axes span. */
    private record Panel(int left, int top, List<Integer> degrees, double topRate) {
        double x(int degree) {
            return left
                    + PANEL_WIDTH * (degree - degrees.getFirst() + 0.5) / (degrees.getLast() - degrees.getFirst() + 1);
        }

        double x(Result result) {
            return x(result.posed().degree());
        }

        double y(double rate) {
            return top + PANEL_HEIGHT * (1 - rate / topRate);
        }

        double y(Result result) {
            return y(result.gdofPerSecond());
        }
    }
}
