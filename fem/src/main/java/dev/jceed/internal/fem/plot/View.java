package dev.jceed.internal.fem.plot;

import java.util.Arrays;

/** A parallel projection in which z points up, or y when the eye is on the z axis. */
public final class View {
    public static final View PLAN = new View(0, 0, 1);
    public static final View OBLIQUE = new View(-3, -4, 3);

    /** The unit vectors to the right, up, and towards the eye. */
    private final double[][] frame;

    public View(double x, double y, double z) {
        double[] eye = unit(x, y, z);
        if (Arrays.stream(eye).anyMatch(Double::isNaN)) {
            throw new IllegalArgumentException(
                    "a direction of view must be finite and not 0, but is (" + x + ", " + y + ", " + z + ")");
        }
        double[] right = eye[0] == 0 && eye[1] == 0 ? new double[] {eye[2], 0, 0} : unit(-eye[1], eye[0], 0);
        frame = new double[][] {right, cross(eye, right), eye};
    }

    static double[] unit(double... vector) {
        double length = Math.hypot(Math.hypot(vector[0], vector[1]), vector[2]);
        return new double[] {vector[0] / length, vector[1] / length, vector[2] / length};
    }

    static double[] cross(double[] a, double[] b) {
        return new double[] {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    }

    /** How far a step along x, y or z goes to the right (0), up (1) or towards the eye (2). */
    double share(int screen, int direction) {
        return frame[screen][direction];
    }
}
