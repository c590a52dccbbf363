package dev.jceed.internal.fem.plot;

import static dev.jceed.internal.fem.plot.Surface.LEVEL;
import static dev.jceed.internal.fem.plot.Surface.NEAR;
import static dev.jceed.internal.fem.plot.Surface.RIGHT;
import static dev.jceed.internal.fem.plot.Surface.UP;

import dev.jceed.internal.fem.ranks.Collectives;
import dev.jceed.internal.loop.Loops;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Keeps the nearest triangle at each of 2 by 2 samples a pixel. Each thread draws a band of rows. */
final class DepthBuffer {
    private static final int FINE = 2;
    private static final int MOST_BANDS = 64;

    /** Keeps a sample on an edge from falling between two triangles. */
    private static final double SLACK = 1e-9;

    /** Elements with fewer samples than this on average get no outlines, which would be all that one saw. */
    private static final int LEAST_OUTLINED = 100;

    private final Axes axes;
    private final Range levels;
    private final int columns;
    private final int rows;

    /** Meaningless where there is no element. */
    private final double[] nearness;

    private final int[] colours;

    /** 0 where there is none. */
    private final int[] elements;

    /** For each row, the samples that have an element. */
    private final int[] coveredInRow;

    DepthBuffer(Axes axes, Range levels) {
        this.axes = axes;
        this.levels = levels;
        columns = FINE * axes.width();
        rows = FINE * axes.height();
        nearness = new double[columns * rows];
        colours = new int[nearness.length];
        elements = new int[nearness.length];
        coveredInRow = new int[rows];
    }

    void draw(Surface surface) {
        int bands = Math.min(4 * Runtime.getRuntime().availableProcessors(), MOST_BANDS);
        Loops.host().forEach(bands, nearness.length, band -> {
            int top = rows * band / bands;
            int bottom = rows * (band + 1) / bands - 1;
            surface.forEach(up(bottom + 1), up(top - 1), (element, a, b, c) -> draw(element, a, b, c, top, bottom));
        });
    }

    private double up(int row) {
        return axes.ys().low() + axes.ys().length() * (1 - (row + 0.5) / rows);
    }

    private void draw(int element, double[] a, double[] b, double[] c, int top, int bottom) {
        double x0 = column(a);
        double x1 = column(b);
        double x2 = column(c);
        double y0 = row(a);
        double y1 = row(b);
        double y2 = row(c);
        double area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0);
        if (area == 0 || !Double.isFinite(area)) {
            return;
        }
        double shade = shade(a, b, c);
        int left = Math.max(0, first(x0, x1, x2));
        int right = Math.min(columns - 1, last(x0, x1, x2));
        int end = Math.min(bottom, last(y0, y1, y2));
        for (int row = Math.max(top, first(y0, y1, y2)); row <= end; row++) {
            for (int column = left; column <= right; column++) {
                double s = ((column - x0) * (y2 - y0) - (x2 - x0) * (row - y0)) / area;
                double t = ((x1 - x0) * (row - y0) - (column - x0) * (y1 - y0)) / area;
                double r = 1 - s - t;
                if (r > -SLACK && s > -SLACK && t > -SLACK) {
                    double near = r * a[NEAR] + s * b[NEAR] + t * c[NEAR];
                    int at = row * columns + column;
                    if (isNearest(at, near)) {
                        double level = r * a[LEVEL] + s * b[LEVEL] + t * c[LEVEL];
                        set(at, near, element, Colours.mix(Colours.scale(levels.fraction(level)), 0, shade));
                    }
                }
            }
        }
    }

    private boolean isNearest(int at, double near) {
        return near > (elements[at] == 0 ? Double.NEGATIVE_INFINITY : nearness[at]);
    }

    private void set(int at, double near, int element, int colour) {
        coveredInRow[at / columns] += elements[at] == 0 ? 1 : 0;
        nearness[at] = near;
        elements[at] = element;
        colours[at] = colour;
    }

    private double column(double[] corner) {
        return columns * axes.xs().fraction(corner[RIGHT]) - 0.5;
    }

    private double row(double[] corner) {
        return rows * (1 - axes.ys().fraction(corner[UP])) - 0.5;
    }

    private static int first(double a, double b, double c) {
        return (int) Math.min(a, Math.min(b, c));
    }

    private static int last(double a, double b, double c) {
        return (int) (Math.max(a, Math.max(b, c)) + 1e-6);
    }

    /** The light is at the eye, so what faces it has the colours of the bar. */
    private double shade(double[] a, double[] b, double[] c) {
        // In widths of the picture, so that no unit of length makes the squares overflow or vanish.
        double scale = 1 / axes.xs().length();
        double[] normal = View.cross(
                new double[] {scale * (b[0] - a[0]), scale * (b[1] - a[1]), scale * (b[2] - a[2])},
                new double[] {scale * (c[0] - a[0]), scale * (c[1] - a[1]), scale * (c[2] - a[2])});
        double length = Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
        return 0.4 * (1 - Math.abs(normal[NEAR]) / length);
    }

    /** Leaves the nearest samples of all ranks on rank 0. They go up a tree, so no rank gets more than one buffer's at once. */
    void mergeOnFirst(Collectives ranks) {
        for (int step = 1; step < ranks.size(); step *= 2) {
            int target = ranks.rank() % (2 * step) == step ? ranks.rank() - step : -1;
            for (long[] words : ranks.exchange(to -> to == target ? covered() : new long[0])) {
                merge(LongBuffer.wrap(words));
            }
        }
    }

    private long[] covered() {
        return IntStream.range(0, elements.length)
                .filter(at -> elements[at] > 0)
                .boxed()
                .flatMapToLong(at -> LongStream.of(
                        ((long) at << Integer.SIZE) | elements[at],
                        Double.doubleToRawLongBits(nearness[at]),
                        colours[at]))
                .toArray();
    }

    private void merge(LongBuffer words) {
        while (words.hasRemaining()) {
            long place = words.get();
            int at = (int) (place >> Integer.SIZE);
            double near = Double.longBitsToDouble(words.get());
            int colour = (int) words.get();
            if (isNearest(at, near)) {
                set(at, near, (int) place, colour);
            }
        }
    }

    /** @param facing about how many elements can be seen */
    void copyTo(Canvas canvas, long facing) {
        boolean outlined = Arrays.stream(coveredInRow).sum() >= LEAST_OUTLINED * facing;
        Loops.host().forEach(axes.height(), elements.length, y -> {
            for (int x = 0; x < axes.width(); x++) {
                copy(x, y, outlined, canvas);
            }
        });
    }

    private void copy(int x, int y, boolean outlined, Canvas canvas) {
        int mean = 0;
        int covered = 0;
        for (int sample = 0; sample < FINE * FINE; sample++) {
            int at = (FINE * y + sample / FINE) * columns + FINE * x + sample % FINE;
            if (elements[at] > 0) {
                int colour = outlined && isRim(at) ? Colours.mix(colours[at], 0, 0.7) : colours[at];
                mean = Colours.mix(mean, colour, 1.0 / ++covered);
            }
        }
        canvas.paint(axes.left() + x, axes.top() + y, mean, (double) covered / (FINE * FINE));
    }

    /** Of two elements that meet, one draws the line. */
    private boolean isRim(int at) {
        return isEarlier(at - 1, at)
                || isEarlier(at + 1, at)
                || isEarlier(at - columns, at)
                || isEarlier(at + columns, at);
    }

    private boolean isEarlier(int other, int at) {
        return other >= 0 && other < elements.length && elements[other] < elements[at];
    }
}
