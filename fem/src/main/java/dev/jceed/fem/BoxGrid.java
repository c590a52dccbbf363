package dev.jceed.fem;

import dev.jceed.Restriction;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The box of equal cells through which {@link MaterialPoints} move. An immutable value. Its sides are {@code xmin},
 * {@code xmax}, {@code ymin}, {@code ymax}, {@code zmin} and {@code zmax}, and are open unless they are fixed.
 */
public final class BoxGrid {
    static final List<String> SIDES = List.of("xmin", "xmax", "ymin", "ymax", "zmin", "zmax");

    /** The table of the cells' corners must fit an array. */
    private static final int MOST_NODES = Integer.MAX_VALUE / 8;

    private final Axes axes;

    /** Bit 3 * side + component says whether that is fixed. */
    private final int fixed;

    /** Where the cells are. Kernels take it as a parameter, and run its methods. */
    record Axis(double lower, double upper, int cells) {
        /**
         * A point keeps this far from its cell's faces, in reference coordinates. On a face it would exert a force on
         * nodes to which it gives no mass.
         */
        private static final double MARGIN = 1e-6;

        double spacing() {
            return (upper - lower) / cells;
        }

        int cell(double x) {
            return Math.max(0, Math.min(cells - 1, (int) ((x - lower) / spacing())));
        }

        double reference(double x) {
            return Math.max(MARGIN - 1, Math.min(1 - MARGIN, 2 * ((x - lower) / spacing() - cell(x)) - 1));
        }
    }

    record Axes(Axis x, Axis y, Axis z) {
        Axis axis(int direction) {
            return direction == 0 ? x : direction == 1 ? y : z;
        }

        /** Of the position that starts there. The index runs fastest in x. */
        int cell(double[] values, int start) {
            return x.cell(values[start])
                    + x.cells() * (y.cell(values[start + 1]) + y.cells() * z.cell(values[start + 2]));
        }

        /** A side beyond which the position lies, or -1. */
        int sidePassed(double[] values, int start) {
            int side = -1;
            for (int d = 0; d < 3; d++) {
                side = values[start + d] < axis(d).lower() ? 2 * d : side;
                side = values[start + d] > axis(d).upper() ? 2 * d + 1 : side;
            }
            return side;
        }
    }

    private BoxGrid(Axes axes, int fixed) {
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
        return new BoxGrid(new Axes(each[0], each[1], each[2]), 0);
    }

    /** The same grid with no velocity on a side. That holds a body which starts on it, and one that arrives bounces off. */
    public BoxGrid withClamped(String side) {
        return new BoxGrid(axes, fixed | (7 << (3 * number(side))));
    }

    /** The same grid with one component of the velocity zero on a side. With the normal one, material slides along it. */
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

    Axes axes() {
        return axes;
    }

    private int cells(int direction) {
        return axes.axis(direction).cells();
    }

    int cellCount() {
        return cells(0) * cells(1) * cells(2);
    }

    int nodeCount() {
        return (cells(0) + 1) * (cells(1) + 1) * (cells(2) + 1);
    }

    /** The corners of each cell, for vectors laid out as {@code [node][component]}. */
    Restriction corners(int components) {
        int[] nodes = new int[8 * cellCount()];
        for (int i = 0; i < nodes.length; i++) {
            for (int d = 0, rest = i / 8, stride = 1; d < 3; rest /= cells(d), stride *= cells(d) + 1, d++) {
                nodes[i] += (rest % cells(d) + ((i >> d) & 1)) * stride;
            }
        }
        return Restriction.interleaved(8, components, nodeCount(), nodes);
    }

    /** One node in each cell, for vectors laid out as {@code [cell][component]}. */
    Restriction eachCell(int components) {
        return Restriction.interleaved(
                1, components, cellCount(), IntStream.range(0, cellCount()).toArray());
    }

    /** 0 for each fixed component of a node, and 1 for the others. */
    double[] freedom() {
        double[] free = new double[3 * nodeCount()];
        for (int i = 0; i < free.length; i++) {
            int sides = 0;
            for (int d = 0, rest = i / 3; d < 3; rest /= cells(d) + 1, d++) {
                int index = rest % (cells(d) + 1);
                sides |= (index == 0 ? 1 : index == cells(d) ? 8 : 0) << (6 * d);
            }
            free[i] = (fixed & (sides << (i % 3))) == 0 ? 1 : 0;
        }
        return free;
    }

    @Override
    public String toString() {
        return "grid of " + cells(0) + " x " + cells(1) + " x " + cells(2) + " cells";
    }
}
