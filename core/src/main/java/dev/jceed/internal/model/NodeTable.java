package dev.jceed.internal.model;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The offset of each node of each element, as {@code [element][node]}. Equal only to itself. */
public final class NodeTable {
    /**
     * The table turned round, so that a sum over elements can be taken in a fixed order.
     *
     * @param offsets the distinct offsets, ascending
     * @param starts where each one's uses start, and then the end
     * @param uses places in the table
     */
    public record Inverse(int count, Table offsets, Table starts, Table uses) {}

    private final int[] offsets;
    private final Table table;
    private @Nullable Inverse inverse;

    /** Keeps the array. */
    public NodeTable(int[] offsets) {
        this.offsets = offsets;
        table = Table.of(offsets);
    }

    public int size() {
        return offsets.length;
    }

    public int at(int index) {
        return offsets[index];
    }

    /** The table itself, which the caller must not change. */
    public int[] array() {
        return offsets;
    }

    public int[] toArray() {
        return offsets.clone();
    }

    public Table table() {
        return table;
    }

    /** Whether two components of different offsets fall on one entry, or two of the same. */
    public boolean componentsCollide(int components, int stride) {
        if (components == 1) {
            return false;
        }
        BitSet distinct = new BitSet();
        Arrays.stream(offsets).forEach(distinct::set);
        BitSet reached = new BitSet();
        distinct.stream().forEach(offset -> {
            for (int c = 0; c < components; c++) {
                reached.set(offset + c * stride);
            }
        });
        return reached.cardinality() < (long) distinct.cardinality() * components;
    }

    public synchronized Inverse inverse() {
        if (inverse == null) {
            inverse = invert();
        }
        return inverse;
    }

    private Inverse invert() {
        // First the uses of each offset, then the place of its next use.
        int[] next = new int[Arrays.stream(offsets).max().orElse(-1) + 1];
        for (int offset : offsets) {
            next[offset]++;
        }
        int count = (int) Arrays.stream(next).filter(uses -> uses > 0).count();
        int[] distinct = new int[count];
        int[] starts = new int[count + 1];
        for (int offset = 0, row = 0; offset < next.length; offset++) {
            if (next[offset] > 0) {
                distinct[row] = offset;
                starts[row + 1] = starts[row] + next[offset];
                next[offset] = starts[row++];
            }
        }
        int[] uses = new int[offsets.length];
        for (int i = 0; i < offsets.length; i++) {
            uses[next[offsets[i]]++] = i;
        }
        return new Inverse(count, Table.of(distinct), Table.of(starts), Table.of(uses));
    }
}
