package dev.jceed.fem;

import java.util.Locale;

/** A material point cannot take a step. All the points are as they were before it. */
public final class MaterialPointException extends RuntimeException {
    private static final long serialVersionUID = 1;

    static final String NO_ENERGY = "is of a body whose stresses do other work than its strain energy accounts for."
            + " Check that its law is the derivative of an energy; if it is, take shorter steps";

    private final int point;

    MaterialPointException(int point, double[] place, double time, String cause) {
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

    static String unbalanced(double share) {
        return String.format(
                Locale.ROOT,
                "strains too fast: the total energy would be wrong by %.3g%% of the energy at play."
                        + " Take shorter steps, as advance does. If that fails too, check that the law is smooth, and"
                        + " stable at this strain",
                100 * share);
    }

    static String cause(int news) {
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
