package dev.jceed.internal.fem.plot;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Curves in panels, one above another, over one x axis. */
public final class Chart {
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Curve(String panel, String name, double[] values) {}

    private static final int LEFT = 150;
    private static final int WIDTH = 720;
    private static final int LEGEND = 330;
    private static final int TITLE = 44;
    private static final int NUMBERS = 36;
    private static final int LEAST_HEIGHT = 260;
    private static final int ROW = 24;

    /** With more points than this, dots would hide the line. */
    private static final int MOST_DOTS = 40;

    private Chart() {}

    public static Canvas draw(String xName, double[] xs, List<Curve> curves) {
        Map<String, List<Curve>> panels =
                curves.stream().collect(Collectors.groupingBy(Curve::panel, LinkedHashMap::new, Collectors.toList()));
        int bottom = panels.values().stream()
                .mapToInt(panel -> TITLE + height(panel) + NUMBERS)
                .sum();
        Canvas canvas = new Canvas(LEFT + WIDTH + LEGEND, bottom + NUMBERS);
        Range span = Range.of(Arrays.stream(xs)).drawable(0);
        int top = TITLE;
        for (List<Curve> panel : panels.values()) {
            Range values = Range.of(panel.stream().flatMapToDouble(curve -> Arrays.stream(curve.values)));
            Axes axes = new Axes(LEFT, top, WIDTH, height(panel), span, values.drawable(0.05));
            axes.draw(canvas);
            canvas.text(panel.getFirst().panel, LEFT, top - 18, Canvas.LEFT);
            for (int i = 0; i < panel.size(); i++) {
                trace(canvas, axes, xs, panel.get(i).values, Colours.curve(i));
                double y = top + ROW * (i + 0.5);
                canvas.line(LEFT + WIDTH + 14, y, LEFT + WIDTH + 38, y, 3, Colours.curve(i));
                canvas.text(panel.get(i).name, LEFT + WIDTH + 46, y, Canvas.LEFT);
            }
            top += axes.height() + NUMBERS + TITLE;
        }
        canvas.text(xName, LEFT + WIDTH / 2.0, bottom + 12, Canvas.CENTRE);
        return canvas;
    }

    private static int height(List<Curve> panel) {
        return Math.max(LEAST_HEIGHT, ROW * panel.size());
    }

    private static void trace(Canvas canvas, Axes axes, double[] xs, double[] ys, int colour) {
        int last = -2;
        for (int i = 0; i < xs.length; i++) {
            if (Double.isFinite(xs[i]) && Double.isFinite(ys[i])) {
                double x = axes.x(xs[i]);
                double y = axes.y(ys[i]);
                canvas.line(x, y, x, y, xs.length <= MOST_DOTS ? 6 : 2, colour);
                if (last == i - 1) {
                    canvas.line(axes.x(xs[last]), axes.y(ys[last]), x, y, 2, colour);
                }
                last = i;
            }
        }
    }
}
