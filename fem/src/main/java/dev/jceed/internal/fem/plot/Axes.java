package dev.jceed.internal.fem.plot;

import java.math.BigDecimal;

/** A rectangle of pixels, and the values that it shows. */
record Axes(int left, int top, int width, int height, Range xs, Range ys) {
    private static final int TICK = 5;

    /** A value beyond the range, which is then one near the largest double, lies on the frame. */
    double x(double value) {
        return left + width * Math.clamp(xs.fraction(value), 0, 1);
    }

    double y(double value) {
        return top + height * (1 - Math.clamp(ys.fraction(value), 0, 1));
    }

    /** The frame, a grid, and the numbers below and to the left. */
    void draw(Canvas canvas) {
        int bottom = top + height;
        int widest = xs.ticks(9).stream()
                .mapToInt(tick -> StrokeFont.width(xs.label(tick)))
                .max()
                .orElse(0);
        for (BigDecimal tick : xs.ticks(Math.clamp(width / (widest + 30), 4, 11))) {
            double x = Math.rint(x(tick.doubleValue()));
            canvas.line(x, top, x, bottom, 1, Colours.FAINT);
            canvas.line(x, bottom, x, bottom + TICK, 1, Colours.INK);
            canvas.text(xs.label(tick), x, bottom + 4 * TICK, Canvas.CENTRE);
        }
        for (BigDecimal tick : ys.ticks(Math.min(11, height / 32))) {
            double y = Math.rint(y(tick.doubleValue()));
            canvas.line(left, y, left + width, y, 1, Colours.FAINT);
            canvas.line(left - TICK, y, left, y, 1, Colours.INK);
            canvas.text(ys.label(tick), left - 2 * TICK, y, Canvas.RIGHT);
        }
        frame(canvas);
    }

    /** Fills the rectangle with the colour of each y, and puts the numbers to the right. */
    void drawColourBar(Canvas canvas) {
        int right = left + width;
        for (int row = 0; row <= height; row++) {
            canvas.line(left, top + row, right, top + row, 1, Colours.scale(1 - (double) row / height));
        }
        for (BigDecimal tick : ys.ticks(12)) {
            double y = Math.rint(y(tick.doubleValue()));
            canvas.line(right, y, right + TICK, y, 1, Colours.INK);
            canvas.text(ys.label(tick), right + 2 * TICK, y, Canvas.LEFT);
        }
        frame(canvas);
    }

    private void frame(Canvas canvas) {
        for (int side = 0; side < 2; side++) {
            canvas.line(left, top + side * height, left + width, top + side * height, 1, Colours.INK);
            canvas.line(left + side * width, top, left + side * width, top + height, 1, Colours.INK);
        }
    }
}
