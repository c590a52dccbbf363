package dev.jceed.internal.model;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The offset of each node of each element, as {@code [element][node]}. Equal only to itself. */
public final class NodeTable {
    /**
     * The transpose of the table, so that a sum over elements can be taken in a fixed order.
     *
     * @param offsets the distinct offsets, ascending
     * @param starts where each one's uses start, and then the end
     * @param uses the indices into the table at which each offset occurs
     */
    public record Inverse(int count, Table offsets, Table starts, Table uses) {}

    private final int[] offsets;
    private final Table table;
    private @Nullable Inverse inverse;

    // Each is made when first asked for, by the shape that it gives the elements.
    private final Map<Integer, Optional<OffsetPatterns>> patterns = new HashMap<>();
    private final Map<Integer, PageUse> pageUses = new HashMap<>();
    private final Map<Lattice, Table> joins = new HashMap<>();

    private record Lattice(int nodes, int side) {}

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

    public synchronized Optional<OffsetPatterns> patterns(int nodes) {
        return patterns.computeIfAbsent(nodes, _ -> OffsetPatterns.of(offsets, nodes));
    }

    synchronized PageUse pageUse(int nodes) {
        return pageUses.computeIfAbsent(nodes, _ -> PageUse.of(offsets, nodes));
    }

    /**
     * A byte for each element, whose nodes are rows of {@code side}. It has 1 if each row starts at the node where that
     * row of the element before ends, plus 2 if the next element joins this one so.
     */
    public synchronized Table joins(int nodes, int side) {
        return joins.computeIfAbsent(new Lattice(nodes, side), _ -> {
            byte[] flags = new byte[offsets.length / nodes];
            for (int e = 1; e < flags.length; e++) {
                boolean joined = true;
                for (int row = e * nodes; joined && row < (e + 1) * nodes; row += side) {
                    joined = offsets[row] == offsets[row - nodes + side - 1];
                }
                if (joined) {
                    flags[e - 1] = (byte) (flags[e - 1] + 2);
                    flags[e] = 1;
                }
            }
            return Table.of(flags);
        });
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
