package dev.jceed.internal.fem.ranks;

import java.util.Arrays;

/** One rank's box of a structured grid, which may be empty. It comes from recursive bisection of the longest side. */
public final class GridPartition {
    private final int[] grid;
    private final int[] origin;
    private final int[] counts;

    public GridPartition(int[] grid, int rank, int ranks) {
        this.grid = grid.clone();
        origin = new int[grid.length];
        counts = grid.clone();
        for (int place = rank, sharers = ranks; sharers > 1; ) {
            int longest = 0;
            // Of equal sides the last is cut, which leaves the rows of cells long.
            for (int d = 1; d < counts.length; d++) {
                longest = counts[d] >= counts[longest] ? d : longest;
            }
            int lower = sharers / 2;
            int cut = (int) Math.round((double) counts[longest] * lower / sharers);
            boolean below = place < lower;
            origin[longest] += below ? 0 : cut;
            counts[longest] = below ? cut : counts[longest] - cut;
            place -= below ? 0 : lower;
            sharers = below ? lower : sharers - lower;
        }
    }

    /** The cells of the whole grid in a direction. */
    public int whole(int direction) {
        return grid[direction];
    }

    public int origin(int direction) {
        return origin[direction];
    }

    public int count(int direction) {
        return counts[direction];
    }

    public boolean isEmpty() {
        return Arrays.stream(counts).anyMatch(count -> count == 0);
    }

    /** Whether its lower or upper side in a direction is that of the grid. */
    public boolean reaches(int direction, boolean upper) {
        return !isEmpty()
                && (upper ? origin[direction] + counts[direction] == grid[direction] : origin[direction] == 0);
    }

    /** The points of a lattice that has so many steps along each cell. */
    public long points(int steps) {
        return isEmpty()
                ? 0
                : Arrays.stream(counts)
                        .mapToLong(count -> (long) count * steps + 1)
                        .reduce(1, Math::multiplyExact);
    }

    /** The grid's number for one of its cells. Both run x fastest. */
    public long cellNumber(int cell) {
        return number(cell, 1, 0);
    }

    /** As {@link #cellNumber}, for one of the {@link #points}. */
    public long pointNumber(int point, int steps) {
        return number(point, steps, 1);
    }

    private long number(int index, int steps, int extra) {
        long number = 0;
        long stride = 1;
        for (int d = 0, rest = index; d < counts.length; d++) {
            int side = counts[d] * steps + extra;
            number += stride * ((long) origin[d] * steps + rest % side);
            stride *= (long) grid[d] * steps + extra;
            rest /= side;
        }
        return number;
    }

    /** Whether one of the {@link #points} lies on a side that faces another rank's box. */
    public boolean isOnInterface(int point, int steps) {
        for (int d = 0, rest = point; d < counts.length; d++) {
            int side = counts[d] * steps + 1;
            int place = rest % side;
            if ((place == 0 && !reaches(d, false)) || (place == side - 1 && !reaches(d, true))) {
                return true;
            }
            rest /= side;
        }
        return false;
    }
}
