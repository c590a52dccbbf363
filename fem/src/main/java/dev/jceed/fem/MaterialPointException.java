package dev.jceed.fem;

import java.util.Locale;

/** A material point cannot take a step. All the points are as they were before it. */
public final class MaterialPointException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int point;

    MaterialPointException(int point, double[] place, double time, int news) {
        super(String.format(
                Locale.ROOT,
                "in the step from time %.6g, point %d at (%.6g, %.6g, %.6g) %s",
                time,
                point,
                place[0],
                place[1],
                place[2],
                cause(news)));
        this.point = point;
    }

    private static String cause(int news) {
        return switch (news) {
            case PointPhysics.INVERTED -> "would invert. Take shorter steps, or a material that resists being crushed";
            case PointPhysics.NOT_FINITE ->
                "meets a NaN or an infinity. Check the laws of the materials near it, or take shorter steps";
            default ->
                "would leave the grid through " + BoxGrid.SIDES.get(-1 - news)
                        + ". Enlarge the grid or fix that side; if it is fixed, take shorter steps";
        };
    }

    /** The number of the first such point. */
    public int point() {
        return point;
    }
}
