package dev.jceed.fem;

import static dev.jceed.internal.fem.points.GridAxes.SIDES;

import dev.jceed.internal.annotation.CheckReturnValue;
import dev.jceed.internal.fem.points.GridAxes;
import dev.jceed.internal.fem.points.GridAxes.Axis;
import java.util.Arrays;

/**
 * The box of equal cells through which {@link MaterialPoints} move. An immutable value. Its sides are {@code xmin},
 * {@code xmax}, {@code ymin}, {@code ymax}, {@code zmin} and {@code zmax}, and are open unless they are fixed.
 */
public final class BoxGrid {
    /** The table of the cells' corners must fit an array. */
    private static final int MOST_NODES = Integer.MAX_VALUE / 8;

    private final GridAxes axes;

    /** Bit 3 * side + component says whether that is fixed. */
    private final int fixed;

    private BoxGrid(GridAxes axes, int fixed) {
        this.axes = axes;
        this.fixed = fixed;
    }

    /**
     * The box between two corners, with so many cells in each of the three directions.
     *
     * @throws IllegalArgumentException unless the corners are finite and in order, and the counts positive
     */
    public static BoxGrid of(double[] lower, double[] upper, int... cells) {
        if (lower.length != 3 || upper.length != 3 || cells.length != 3) {
            throw new IllegalArgumentException("a grid needs 3 coordinates for each corner, and 3 counts of cells");
        }
        Axis[] each = new Axis[3];
        double nodes = 1;
        for (int d = 0; d < 3; d++) {
            each[d] = new Axis(lower[d], upper[d], cells[d]);
            nodes *= cells[d] + 1.0;
            if (!(lower[d] < upper[d] && Double.isFinite(upper[d] - lower[d]))) {
                throw new IllegalArgumentException(
                        "a grid's corners must be finite, and rise in each direction, unlike " + Arrays.toString(lower)
                                + " and " + Arrays.toString(upper));
            }
            if (cells[d] < 1 || nodes > MOST_NODES) {
                throw new IllegalArgumentException("a grid needs at least 1 cell in each direction, and at most "
                        + MOST_NODES + " nodes, unlike one of " + Arrays.toString(cells) + " cells");
            }
        }
        return new BoxGrid(new GridAxes(each[0], each[1], each[2]), 0);
    }

    /**
     * The same grid with zero velocity on a side. A body that starts on the side is clamped, and one that hits it bounces
     * off.
     */
    @CheckReturnValue
    public BoxGrid withClamped(String side) {
        return new BoxGrid(axes, fixed | (7 << (3 * number(side))));
    }

    /** The same grid with one component of the velocity zero on a side. With the normal one, material slides along it. */
    @CheckReturnValue
    public BoxGrid withFixedComponent(String side, int component) {
        if (component < 0 || component > 2) {
            throw new IllegalArgumentException("a component is 0, 1 or 2, not " + component);
        }
        return new BoxGrid(axes, fixed | (1 << (3 * number(side) + component)));
    }

    private static int number(String side) {
        if (!SIDES.contains(side)) {
            throw new IllegalArgumentException("a grid has no side \"" + side + "\"; choose from " + SIDES);
        }
        return SIDES.indexOf(side);
    }

    GridAxes axes() {
        return axes;
    }

    double[] freedom() {
        return axes.freedom(fixed);
    }

    @Override
    public String toString() {
        return "grid of " + axes.cells(0) + " x " + axes.cells(1) + " x " + axes.cells(2) + " cells";
    }
}
