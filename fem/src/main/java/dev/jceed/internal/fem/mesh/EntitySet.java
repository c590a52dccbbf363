package dev.jceed.internal.fem.mesh;

import dev.jceed.internal.loop.Searches;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A set of entities of one dimension. Each is stored once, as a cell and a local number in that cell. They are sorted by
 * cell, so those of a block are consecutive. A cell is its own entity 0.
 */
public final class EntitySet {
    private static final int LOCAL_BITS = 4;

    private final int dimension;
    private final int size;

    /** Null for the first {@link #size} cells, which is how a group of all cells takes no memory. */
    private final long @Nullable [] codes;

    private EntitySet(int dimension, int size, long @Nullable [] codes) {
        this.dimension = dimension;
        this.size = size;
        this.codes = codes;
    }

    /** Takes codes from {@link #code}, in any order and with any repeats. */
    public static EntitySet of(int dimension, LongStream codes) {
        return of(dimension, codes.toArray());
    }

    /** As {@link #of(int, LongStream)}. It sorts the array, and may keep it. */
    static EntitySet of(int dimension, long[] codes) {
        if (Searches.first(Math.max(codes.length - 1, 0), 1, i -> codes[i] >= codes[i + 1]) == Searches.NONE) {
            return new EntitySet(dimension, codes.length, codes);
        }
        Arrays.sort(codes);
        int kept = 0;
        for (long code : codes) {
            if (kept == 0 || codes[kept - 1] != code) {
                codes[kept++] = code;
            }
        }
        return new EntitySet(dimension, kept, kept == codes.length ? codes : Arrays.copyOf(codes, kept));
    }

    /** All the cells of a mesh of this dimension. */
    static EntitySet ofCells(int dimension, int count) {
        return new EntitySet(dimension, count, null);
    }

    /** The entities that lie in at least one of some sets of this dimension. */
    public static EntitySet union(int dimension, Stream<EntitySet> sets) {
        return of(dimension, sets.flatMapToLong(EntitySet::codes));
    }

    public static long code(int cell, int local) {
        return ((long) cell << LOCAL_BITS) | local;
    }

    public static int cellOf(long code) {
        return (int) (code >> LOCAL_BITS);
    }

    public static int localOf(long code) {
        return (int) code & ((1 << LOCAL_BITS) - 1);
    }

    public int dimension() {
        return dimension;
    }

    public int size() {
        return size;
    }

    /** The mesh's number for a member's cell. */
    public int cell(int member) {
        return codes == null ? member : cellOf(codes[member]);
    }

    /** Which of its cell's entities of this dimension a member is. */
    public int local(int member) {
        return codes == null ? 0 : localOf(codes[member]);
    }

    public boolean contains(int cell, int local) {
        return codes == null ? cell < size && local == 0 : Arrays.binarySearch(codes, code(cell, local)) >= 0;
    }

    public LongStream codes() {
        return codes == null ? IntStream.range(0, size).mapToLong(cell -> code(cell, 0)) : Arrays.stream(codes);
    }
}
