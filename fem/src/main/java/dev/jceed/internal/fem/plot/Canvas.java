package dev.jceed.internal.fem.plot;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Pixels to draw on. x runs right and y down, and what falls outside is dropped. */
public final class Canvas {
    static final double LEFT = 0;
    static final double CENTRE = 0.5;
    static final double RIGHT = 1;

    private final int width;
    private final int height;
    private final int[] pixels;

    Canvas(int width, int height) {
        this.width = width;
        this.height = height;
        pixels = new int[width * height];
        Arrays.fill(pixels, Colours.PAPER);
    }

    void paint(int x, int y, int colour, double cover) {
        if (x >= 0 && x < width && y >= 0 && y < height && cover > 0) {
            pixels[y * width + x] = Colours.mix(pixels[y * width + x], colour, Math.min(cover, 1));
        }
    }

    /** A smooth line with round ends. Whole coordinates are the middles of pixels. */
    void line(double x0, double y0, double x1, double y1, double thickness, int colour) {
        double reach = thickness / 2 + 0.5;
        double dx = x1 - x0;
        double dy = y1 - y0;
        double squared = Math.max(dx * dx + dy * dy, Double.MIN_NORMAL);
        for (int y = (int) (Math.min(y0, y1) - reach); y <= Math.max(y0, y1) + reach; y++) {
            for (int x = (int) (Math.min(x0, x1) - reach); x <= Math.max(x0, x1) + reach; x++) {
                double along = Math.clamp(((x - x0) * dx + (y - y0) * dy) / squared, 0, 1);
                double offX = x - x0 - along * dx;
                double offY = y - y0 - along * dy;
                paint(x, y, colour, reach - Math.sqrt(offX * offX + offY * offY));
            }
        }
    }

    /**
     * One line of text whose capitals are centred on y.
     *
     * @param anchor which part of it lies at x, such as {@link #RIGHT}
     */
    void text(String text, double x, double y, double anchor) {
        StrokeFont.draw(this, text, (int) Math.round(x - anchor * StrokeFont.width(text)), (int) Math.round(y));
    }

    public void writePng(OutputStream out) throws IOException {
        Png.write(out, width, pixels);
    }
}
