package dev.jceed.internal.fem.mesh;

import java.util.Arrays;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A set of entities of one dimension. Each is stored once, as a cell and a local number in that cell. They are sorted by
 * cell, so those of a block are consecutive. A cell is its own entity 0.
 */
public final class EntitySet {
    private static final int LOCAL_BITS = 4;

    private final int dimension;
    private final long[] codes;

    private EntitySet(int dimension, long[] codes) {
        this.dimension = dimension;
        this.codes = codes;
    }

    /** Takes codes from {@link #code}, in any order and with any repeats. */
    public static EntitySet of(int dimension, LongStream codes) {
        long[] sorted = codes.toArray();
        Arrays.sort(sorted);
        int kept = 0;
        for (long code : sorted) {
            if (kept == 0 || sorted[kept - 1] != code) {
                sorted[kept++] = code;
            }
        }
        return new EntitySet(dimension, kept == sorted.length ? sorted : Arrays.copyOf(sorted, kept));
    }

    /** The entities that lie in at least one of some sets of this dimension. */
    public static EntitySet union(int dimension, Stream<EntitySet> sets) {
        return of(dimension, sets.flatMapToLong(EntitySet::codes));
    }

    public static long code(int cell, int local) {
        return ((long) cell << LOCAL_BITS) | local;
    }

    static int cellOf(long code) {
        return (int) (code >> LOCAL_BITS);
    }

    static int localOf(long code) {
        return (int) code & ((1 << LOCAL_BITS) - 1);
    }

    public int dimension() {
        return dimension;
    }

    public int size() {
        return codes.length;
    }

    /** The mesh's number for a member's cell. */
    public int cell(int member) {
        return cellOf(codes[member]);
    }

    /** Which of its cell's entities of this dimension a member is. */
    public int local(int member) {
        return localOf(codes[member]);
    }

    public boolean contains(int cell, int local) {
        return Arrays.binarySearch(codes, code(cell, local)) >= 0;
    }

    public LongStream codes() {
        return Arrays.stream(codes);
    }
}
