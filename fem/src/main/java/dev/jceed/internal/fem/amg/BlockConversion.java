package dev.jceed.internal.fem.amg;

import dev.jceed.CeedVector;
import dev.jceed.internal.fem.loop.CeedLoops;
import dev.jceed.internal.loop.CompressedRows;
import dev.jceed.internal.loop.Doubles;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Join;
import dev.jceed.internal.loop.Loops;

/** Turns a user's square matrix into blocks, with zeros in the rows and columns of its fixed entries. */
public final class BlockConversion {
    private final Loops loops;
    private final BlockMatrix matrix;

    /** Where each of the user's values goes, or -1. */
    private final Ints places;

    private final Doubles given;
    private final Doubles largest;

    /** Takes the user's compressed rows, in the place of the loops. */
    public BlockConversion(Loops loops, CompressedRows pattern, int size, int[] fixedEntries) {
        this.loops = loops;
        Ints starts = pattern.starts();
        Ints columns = pattern.columns();
        int rows = starts.length() - 1;
        int count = columns.length();
        int[] flags = new int[rows];
        for (int entry : fixedEntries) {
            flags[entry] = 1;
        }
        Ints fixed = loops.place(Ints.of(flags));
        // First the column of each value's block, and then its place.
        Ints targets = loops.ints(count);
        loops.forEach(rows, 3L * count, row -> {
            for (int k = starts.get(row), end = starts.get(row + 1); k < end; k++) {
                int column = columns.get(k);
                targets.set(k, fixed.get(row) + fixed.get(column) == 0 ? column / size : -1);
            }
        });
        BlockPattern blocks =
                Patterns.distinct(loops, new BlockPattern(size, size, rows / size, starts, targets), size);
        loops.forEach(rows, 3L * count, row -> {
            int node = row / size;
            int block = blocks.start(node);
            int origin = blocks.offset(node, 0) + row % size * blocks.stride(node);
            for (int k = starts.get(row), end = starts.get(row + 1); k < end; k++) {
                int column = targets.get(k);
                if (column >= 0) {
                    while (blocks.column(block) < column) {
                        block++;
                    }
                    targets.set(k, origin + (block - column) * size + columns.get(k));
                }
            }
        });
        places = targets;
        matrix = new BlockMatrix(loops, blocks);
        given = loops.doubles(count);
        largest = loops.doubles(1);
    }

    /** The matrix, whose values each {@link #read} overwrites. */
    public BlockMatrix matrix() {
        return matrix;
    }

    /** Takes values in the order of the user's pattern, and returns whether all that it kept are finite. */
    public boolean read(CeedVector values) {
        loops.copy(CeedLoops.vector(values), given);
        Ints targets = places;
        Doubles source = given;
        Doubles target = matrix.values;
        loops.reduce(
                Join.MAX,
                targets.length(),
                3L * targets.length(),
                k -> {
                    int place = targets.get(k);
                    if (place < 0) {
                        return 0;
                    }
                    target.set(place, source.get(k));
                    return Math.abs(source.get(k));
                },
                largest,
                0);
        return largest.toArray()[0] < Double.POSITIVE_INFINITY;
    }
}
