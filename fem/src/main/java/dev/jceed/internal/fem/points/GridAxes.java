package dev.jceed.internal.fem.points;

import dev.jceed.Restriction;
import dev.jceed.fem.BoxGrid;
import java.util.List;
import java.util.stream.IntStream;

/** Where the cells of a {@link BoxGrid} are. Kernels take it as a parameter, and run some of its methods. */
public record GridAxes(GridAxes.Axis x, GridAxes.Axis y, GridAxes.Axis z) {
    public static final List<String> SIDES = List.of("xmin", "xmax", "ymin", "ymax", "zmin", "zmax");

    public record Axis(double lower, double upper, int cells) {
        /**
         * A point keeps this far from its cell's faces, in reference coordinates. On a face it would exert a force on
         * nodes to which it gives no mass.
         */
        private static final double MARGIN = 1e-6;

        public double spacing() {
            return (upper - lower) / cells;
        }

        int cell(double x) {
            return Math.max(0, Math.min(cells - 1, (int) ((x - lower) / spacing())));
        }

        double reference(double x) {
            return Math.max(MARGIN - 1, Math.min(1 - MARGIN, 2 * ((x - lower) / spacing() - cell(x)) - 1));
        }
    }

    public Axis axis(int direction) {
        return direction == 0 ? x : direction == 1 ? y : z;
    }

    /** The cell that holds the position at this index of the array. Cells are numbered x fastest. */
    int cell(double[] values, int start) {
        return x.cell(values[start]) + x.cells() * (y.cell(values[start + 1]) + y.cells() * z.cell(values[start + 2]));
    }

    /** A side beyond which the position lies, or -1. */
    public int sidePassed(double[] values, int start) {
        int side = -1;
        for (int d = 0; d < 3; d++) {
            side = values[start + d] < axis(d).lower() ? 2 * d : side;
            side = values[start + d] > axis(d).upper() ? 2 * d + 1 : side;
        }
        return side;
    }

    public int cells(int direction) {
        return axis(direction).cells();
    }

    public int cellCount() {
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

    /** 0 for each fixed component of a node, and 1 for the others. Bit 3 * side + component says whether that is fixed. */
    public double[] freedom(int fixed) {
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
}
