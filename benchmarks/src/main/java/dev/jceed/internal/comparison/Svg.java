package dev.jceed.internal.comparison;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A picture of both programs' rates. It writes the text itself, because plotting libraries need {@code java.desktop}. */
final class Svg {
    static final String OURS = "#0b6fb8";
    static final String THEIRS = "#c2571a";
    static final String CENTRED = "text-anchor='middle'";
    static final int LEFT = 70;

    private static final int MOST_TICKS = 6;

    record Point(double x, double y) {}

    /** Where a graph lies in the picture. Across it run first to last, with half a unit to spare, and up it the ticks. */
    record Panel(int left, int top, int width, int height, int first, int last, List<BigDecimal> ticks) {
        Point at(double across, double rate) {
            return new Point(
                    left + width * (across - first + 0.5) / (last - first + 1),
                    top + height * (1 - rate / ticks.getLast().doubleValue()));
        }

        <T> List<Point> points(List<T> items, ToDoubleFunction<T> across, ToDoubleFunction<T> rate) {
            return items.stream()
                    .map(item -> at(across.applyAsDouble(item), rate.applyAsDouble(item)))
                    .toList();
        }
    }

    private final StringBuilder svg = new StringBuilder();

    /** Starts with the title, the setting and the legend. */
    Svg(int width, int height, String title, String setting) {
        svg.append("<svg xmlns='http://www.w3.org/2000/svg' width='" + width + "' height='" + height + "' viewBox='0 0 "
                + width + " " + height + "' font-family='sans-serif' font-size='12'>\n");
        svg.append("<rect width='100%' height='100%' fill='white'/>\n");
        text(LEFT, 24, "font-size='16' font-weight='bold'", title);
        text(LEFT, 44, "fill='#555'", setting);
        legend(width - 220, OURS, "jceed");
        legend(width - 120, THEIRS, "libCEED");
    }

    private void legend(int x, String colour, String name) {
        line(List.of(new Point(x, 20), new Point(x + 24, 20)), colour, 2);
        text(x + 30, 24, "fill='" + colour + "'", name);
    }

    /** From 0 to past the value, in the least step of 1, 2, 5 or 10 times a power of ten that needs few enough. */
    static List<BigDecimal> ticks(double greatest) {
        int exponent = (int) Math.floor(Math.log10(greatest / MOST_TICKS));
        BigDecimal step = Stream.of(1, 2, 5)
                .map(digit -> BigDecimal.valueOf(digit, -exponent))
                .filter(tried -> tried.doubleValue() * MOST_TICKS >= greatest)
                .findFirst()
                .orElse(BigDecimal.valueOf(1, -exponent - 1));
        return IntStream.rangeClosed(0, (int) Math.ceil(greatest / step.doubleValue()))
                .mapToObj(tick -> step.multiply(BigDecimal.valueOf(tick)))
                .toList();
    }

    /** A rule across a panel for each tick. Only a panel at the left edge has their values. */
    void grid(Panel panel) {
        int left = panel.left;
        for (BigDecimal tick : panel.ticks) {
            double y = panel.at(0, tick.doubleValue()).y;
            line(
                    List.of(new Point(left, y), new Point(left + panel.width, y)),
                    tick.signum() == 0 ? "#555" : "#ddd",
                    1);
            if (left == LEFT) {
                text(left - 8, y + 4, "text-anchor='end'", tick.toPlainString());
            }
        }
    }

    /** Writes a value under a panel. */
    void label(Panel panel, int value, String words) {
        text(panel.at(value, 0).x, panel.top + panel.height + 16, CENTRED, words);
    }

    void curve(List<Point> points, String colour) {
        line(points, colour, 2);
        for (Point point : points) {
            svg.append(String.format(
                    Locale.ROOT, "<circle cx='%.1f' cy='%.1f' r='3' fill='%s'/>%n", point.x, point.y, colour));
        }
    }

    void line(List<Point> points, String colour, int width) {
        String path = points.stream()
                .map(point -> String.format(Locale.ROOT, "%.1f,%.1f", point.x, point.y))
                .collect(joining(" "));
        svg.append(
                "<polyline points='" + path + "' fill='none' stroke='" + colour + "' stroke-width='" + width + "'/>\n");
    }

    void text(double x, double y, String attributes, String words) {
        String escaped = words.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replaceAll("\\p{Cntrl}", " ");
        svg.append(String.format(Locale.ROOT, "<text x='%.1f' y='%.1f' %s>%s</text>%n", x, y, attributes, escaped));
    }

    @Override
    public String toString() {
        return svg + "</svg>\n";
    }
}
