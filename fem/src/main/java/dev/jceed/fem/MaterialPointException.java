package dev.jceed.fem;

import java.util.Locale;

/** A material point cannot take a step. All the points are as they were before it. */
public final class MaterialPointException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int point;

    /** For the point of this number at this place, in the step from this time. The cause completes the message. */
    public MaterialPointException(int point, double[] place, double time, String cause) {
        super(String.format(
                Locale.ROOT,
                "in the step from time %.6g, point %d at (%.6g, %.6g, %.6g) %s",
                time,
                point,
                place[0],
                place[1],
                place[2],
                cause));
        this.point = point;
    }

    /** The number of the first such point. */
    public int point() {
        return point;
    }
}
