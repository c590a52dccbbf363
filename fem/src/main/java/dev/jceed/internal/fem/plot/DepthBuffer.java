package dev.jceed.internal.fem.plot;

import static dev.jceed.internal.fem.plot.Surface.LEVEL;
import static dev.jceed.internal.fem.plot.Surface.NEAR;
import static dev.jceed.internal.fem.plot.Surface.RIGHT;
import static dev.jceed.internal.fem.plot.Surface.UP;

import dev.jceed.internal.fem.ranks.Collectives;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Keeps the nearest triangle at each of 2 by 2 samples a pixel. */
final class DepthBuffer implements Surface.Triangles {
    private static final int FINE = 2;

    /** Elements with fewer samples than this on average get no outlines, which would be all that one saw. */
    private static final int LEAST_OUTLINED = 100;

    private final Axes axes;
    private final Range levels;
    private final int columns;
    private final int rows;
    private final double[] nearness;
    private final int[] colours;

    /** 0 where there is none. */
    private final int[] elements;

    DepthBuffer(Axes axes, Range levels) {
        this.axes = axes;
        this.levels = levels;
        columns = FINE * axes.width();
        rows = FINE * axes.height();
        nearness = new double[columns * rows];
        Arrays.fill(nearness, Double.NEGATIVE_INFINITY);
        colours = new int[nearness.length];
        elements = new int[nearness.length];
    }

    @Override
    public void accept(int element, double[] a, double[] b, double[] c) {
        double[] x = {column(a), column(b), column(c)};
        double[] y = {row(a), row(b), row(c)};
        double area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
        if (area == 0 || !Double.isFinite(area)) {
            return;
        }
        double shade = shade(a, b, c);
        for (int row = first(y); row <= last(y, rows); row++) {
            for (int column = first(x); column <= last(x, columns); column++) {
                double s = ((column - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (row - y[0])) / area;
                double t = ((x[1] - x[0]) * (row - y[0]) - (column - x[0]) * (y[1] - y[0])) / area;
                double r = 1 - s - t;
                double near = r * a[NEAR] + s * b[NEAR] + t * c[NEAR];
                int at = row * columns + column;
                // The slack keeps a sample on an edge from falling between two triangles.
                if (Math.min(r, Math.min(s, t)) > -1e-9 && near > nearness[at]) {
                    nearness[at] = near;
                    elements[at] = element;
                    double level = r * a[LEVEL] + s * b[LEVEL] + t * c[LEVEL];
                    colours[at] = Colours.mix(Colours.scale(levels.fraction(level)), 0, shade);
                }
            }
        }
    }

    private double column(double[] corner) {
        return columns * axes.xs().fraction(corner[RIGHT]) - 0.5;
    }

    private double row(double[] corner) {
        return rows * (1 - axes.ys().fraction(corner[UP])) - 0.5;
    }

    private static int first(double[] three) {
        return Math.max(0, (int) Math.min(three[0], Math.min(three[1], three[2])));
    }

    private static int last(double[] three, int count) {
        return Math.min(count - 1, (int) (Math.max(three[0], Math.max(three[1], three[2])) + 1e-6));
    }

    /** The light is at the eye, so what faces it has the colours of the bar. */
    private static double shade(double[] a, double[] b, double[] c) {
        double[] normal = View.cross(
                View.unit(b[0] - a[0], b[1] - a[1], b[2] - a[2]), View.unit(c[0] - a[0], c[1] - a[1], c[2] - a[2]));
        return 0.4 * (1 - Math.abs(View.unit(normal)[NEAR]));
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
            if (near > nearness[at]) {
                nearness[at] = near;
                elements[at] = (int) place;
                colours[at] = colour;
            }
        }
    }

    /** @param facing about how many elements can be seen */
    void copyTo(Canvas canvas, long facing) {
        boolean outlined =
                Arrays.stream(elements).filter(element -> element > 0).count() >= LEAST_OUTLINED * facing;
        for (int y = 0; y < axes.height(); y++) {
            for (int x = 0; x < axes.width(); x++) {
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
        }
    }

    /** Of two elements that meet, one draws the line. */
    private boolean isRim(int at) {
        for (int other : new int[] {at - 1, at + 1, at - columns, at + columns}) {
            if (other >= 0 && other < elements.length && elements[other] < elements[at]) {
                return true;
            }
        }
        return false;
    }
}
