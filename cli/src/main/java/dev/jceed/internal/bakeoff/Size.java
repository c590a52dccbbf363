package dev.jceed.internal.bakeoff;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How large a problem is to be: a given box of elements, or the cube nearest to a number of unknowns. */
public sealed interface Size permits CubeMesh, Size.Target {
    /** The mesh of this size for one problem and degree. */
    CubeMesh box(Problem problem, int degree);

    /** Reads {@code 1e7} as a target and {@code 3x2x4} as a box. */
    static Size parse(String text) {
        Matcher box = Pattern.compile("(\\d{1,9})x(\\d{1,9})x(\\d{1,9})").matcher(text);
        if (box.matches()) {
            return new CubeMesh(
                    Integer.parseInt(box.group(1)), Integer.parseInt(box.group(2)), Integer.parseInt(box.group(3)));
        }
        if (text.matches("\\d+(\\.\\d*)?([eE]\\+?\\d+)?")) {
            return new Target(Double.parseDouble(text));
        }
        throw new IllegalArgumentException(
                "'" + text + "' is neither a number of unknowns, such as 1e7, nor a box of elements, such as 3x2x4");
    }

    /** About so many unknowns. */
    record Target(double unknowns) implements Size {
        public Target {
            if (!(unknowns >= 1 && unknowns <= Integer.MAX_VALUE)) {
                throw new IllegalArgumentException(
                        "The number of unknowns must be from 1 to " + Integer.MAX_VALUE + ", but is " + unknowns);
            }
        }

        @Override
        public CubeMesh box(Problem problem, int degree) {
            double nodesPerSide = Math.cbrt(unknowns / problem.components());
            int side = (int) Math.max(1, Math.round((nodesPerSide - 1) / degree));
            return new CubeMesh(side, side, side);
        }
    }
}
