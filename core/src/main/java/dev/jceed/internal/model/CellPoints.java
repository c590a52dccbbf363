package dev.jceed.internal.model;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Which points lie in each cell. A point's <i>place</i> is its position when the cells' lists are joined. */
public final class CellPoints {
    private final int[] starts;
    private final int[] numbers;
    private final long pointCount;
    private final int hash;
    private final Tables tables;

    /**
     * What kernels read.
     *
     * @param starts by cell, its first place, and then the end
     * @param numbers by place, the point's number
     * @param occupied the cells that have points
     * @param ranks by place, where its cell is among the occupied ones
     */
    public record Tables(Table starts, Table numbers, Table occupied, Table ranks, int occupiedCount) {}

    /** Keeps the arrays. No number appears twice, and all are below {@code pointCount}. */
    public CellPoints(int[] starts, int[] numbers, long pointCount) {
        this.starts = starts;
        this.numbers = numbers;
        this.pointCount = pointCount;
        hash = 31 * Arrays.hashCode(starts) + Arrays.hashCode(numbers);
        int[] occupied =
                IntStream.range(0, count()).filter(cell -> pointsIn(cell) > 0).toArray();
        int[] ranks = new int[numbers.length];
        for (int rank = 0; rank < occupied.length; rank++) {
            Arrays.fill(ranks, starts[occupied[rank]], starts[occupied[rank] + 1], rank);
        }
        tables = new Tables(Table.of(starts), Table.of(numbers), Table.of(occupied), Table.of(ranks), occupied.length);
    }

    public int count() {
        return starts.length - 1;
    }

    /** The points that lie in some cell. */
    public int places() {
        return numbers.length;
    }

    /** The points that a vector has room for. */
    public long pointCount() {
        return pointCount;
    }

    public int pointsIn(int cell) {
        return starts[cell + 1] - starts[cell];
    }

    public int mostPoints() {
        return IntStream.range(0, count()).map(this::pointsIn).max().orElse(0);
    }

    public int place(int cell, int point) {
        return starts[cell] + point;
    }

    public int number(int place) {
        return numbers[place];
    }

    public Tables tables() {
        return tables;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof CellPoints that
                && pointCount == that.pointCount
                && Arrays.equals(starts, that.starts)
                && Arrays.equals(numbers, that.numbers);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
