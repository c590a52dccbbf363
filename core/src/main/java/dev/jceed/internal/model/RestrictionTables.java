package dev.jceed.internal.model;

import dev.jceed.internal.loop.Searches;
import java.util.BitSet;

/** Copies and checks the tables of a restriction. It is the copy that is checked, which no other thread can change. */
public final class RestrictionTables {
    private RestrictionTables() {}

    /**
     * Checks that a table's entries are below {@code bound}; {@code limit} says why, in the message.
     *
     * @param copy takes each entry times the factor. It may be the table itself if that is 1, and nobody changes the table.
     */
    public static NodeTable offsets(
            String what, int[] table, int[] copy, int nodesPerElement, long bound, String limit, int factor) {
        if (table.length % nodesPerElement != 0) {
            throw new IllegalArgumentException(
                    table.length + " " + what + "s do not make whole elements of " + nodesPerElement + " nodes");
        }
        int i = Searches.firstByRanges(copy.length, 1, (from, to) -> {
            for (int at = from; at < to; at++) {
                int entry = table[at];
                if (entry < 0 || entry >= bound) {
                    copy[at] = entry;
                    return at;
                }
                if (copy != table) {
                    copy[at] = entry * factor;
                }
            }
            return Searches.NONE;
        });
        if (i != Searches.NONE) {
            throw new IllegalArgumentException(what + " " + copy[i] + " at node " + i % nodesPerElement + " of element "
                    + i / nodesPerElement + " is out of range: " + (copy[i] < 0 ? "it is negative" : limit));
        }
        return new NodeTable(copy, factor);
    }

    public static NodeOrientation signs(ElementMap.Offsets map, boolean[] flips) {
        checkLength("flags", flips.length, map, 1);
        byte[] signs = new byte[flips.length];
        for (int i = 0; i < signs.length; i++) {
            signs[i] = (byte) (flips[i] ? -1 : 1);
        }
        return new NodeOrientation(1, signs);
    }

    public static NodeOrientation tridiagonal(ElementMap.Offsets map, byte[] rows) {
        checkLength("coefficients", rows.length, map, 3);
        byte[] copy = rows.clone();
        int size = 3 * map.nodes();
        for (int i = 0; i < copy.length; i++) {
            if (i % size == 0 || i % size == size - 1) {
                copy[i] = 0;
            } else if (copy[i] == Byte.MIN_VALUE) {
                throw new IllegalArgumentException("the coefficient -128 at node " + i % size / 3 + " of element "
                        + i / size + " is out of range: it must be -127 to 127");
            }
        }
        return new NodeOrientation(3, copy);
    }

    private static void checkLength(String what, int length, ElementMap.Offsets map, int perNode) {
        if (length != perNode * map.totalNodes()) {
            throw new IllegalArgumentException(map.elements() + " elements of " + map.nodes() + " nodes need "
                    + perNode * map.totalNodes() + " " + what + ", but there are " + length);
        }
    }

    public static CellPoints cells(long pointCount, int[] cellStarts, int[] points) {
        Checks.range("the number of points", pointCount, 0, Integer.MAX_VALUE);
        int[] starts = cellStarts.clone();
        int[] numbers = points.clone();
        if (starts.length == 0 || starts[0] != 0 || starts[starts.length - 1] != numbers.length) {
            throw new IllegalArgumentException("the cells' starts must begin with 0 and end with " + numbers.length
                    + ", the length of the list of points, but "
                    + (starts.length == 0
                            ? "there are none"
                            : "go from " + starts[0] + " to " + starts[starts.length - 1]));
        }
        for (int cell = 0; cell + 1 < starts.length; cell++) {
            if (starts[cell + 1] < starts[cell]) {
                throw new IllegalArgumentException("cell " + cell + " starts at " + starts[cell]
                        + " and ends before that, at " + starts[cell + 1]);
            }
        }
        BitSet seen = new BitSet();
        for (int cell = 0; cell + 1 < starts.length; cell++) {
            for (int place = starts[cell]; place < starts[cell + 1]; place++) {
                int number = numbers[place];
                if (number < 0 || number >= pointCount) {
                    throw new IllegalArgumentException("point " + number + " of cell " + cell
                            + " is out of range: there are " + pointCount + " points");
                }
                if (seen.get(number)) {
                    throw new IllegalArgumentException(
                            "point " + number + " is listed twice, the second time in cell " + cell);
                }
                seen.set(number);
            }
        }
        return new CellPoints(starts, numbers, pointCount);
    }

    /** The restriction of a vector that is {@code [element][component][node]}, such as an element vector. */
    public static ElementMap byElement(long elements, int nodes, int components) {
        checkCount(elements, nodes, components);
        long size = (long) nodes * components;
        return new ElementMap.Strided(elements, nodes, components, elements * size, 1, nodes, size);
    }

    public static ElementMap pointData(long elements, int pointsPerElement, int components) {
        checkCount(elements, pointsPerElement, components);
        return new ElementMap.PointData(elements, pointsPerElement, components);
    }

    public static void checkShape(int nodesPerElement, int components) {
        Checks.range("the number of nodes in an element", nodesPerElement, 1, Integer.MAX_VALUE);
        Checks.range("the number of components", components, 1, Integer.MAX_VALUE / nodesPerElement);
    }

    public static void checkCount(long elements, int nodesPerElement, int components) {
        checkShape(nodesPerElement, components);
        Checks.range("the number of elements", elements, 0, Checks.MAX_LENGTH / nodesPerElement / components);
    }
}
