package dev.jceed.internal.assembly;

import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.model.NodeOrientation;
import dev.jceed.internal.plan.FieldSpace;
import dev.jceed.internal.plan.OperatorPlan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The block of an operator's matrix that couples one active input space to one active output space. An element's entries are ordered by
 * input component, output component, row and column.
 */
public record MatrixBlock(FieldSpace in, FieldSpace out) {
    /** Takes one term of an entry of an oriented element matrix: the unoriented entry, and its factor. */
    interface Terms {
        void add(int row, int column, int factor);
    }

    /** An operator's blocks, by input space and then by output space. */
    public static List<MatrixBlock> of(OperatorPlan plan) {
        List<FieldSpace> active = plan.whole().spaces().stream()
                .filter(space -> plan.slots().get(space.slot()).active())
                .toList();
        List<MatrixBlock> blocks = new ArrayList<>();
        for (FieldSpace in : active) {
            active.stream()
                    .filter(out -> !in.output() && out.output())
                    .forEach(out -> blocks.add(new MatrixBlock(in, out)));
        }
        return blocks;
    }

    public long elements() {
        return in.map().elements();
    }

    public int rows() {
        return out.map().nodes();
    }

    public int columns() {
        return in.map().nodes();
    }

    /** The pairs of an input and an output component. */
    public int componentPairs() {
        return Math.multiplyExact(in.components(), out.components());
    }

    /** The entries of all elements' matrices; as a double, which cannot overflow. */
    public double entries() {
        return (double) elements() * componentPairs() * rows() * columns();
    }

    public boolean isOriented() {
        return in.map().orientation() != null || out.map().orientation() != null;
    }

    /** Whether one of its spaces is a restriction at points, whose number of nodes differs from cell to cell. */
    public boolean isRagged() {
        return in.map() instanceof ElementMap.Points || out.map() instanceof ElementMap.Points;
    }

    /**
     * Whether a node's entries of the whole matrix are just the sums of its entries in the elements: both spaces have the
     * same nodes, no element mixes them or lists one twice, and components keep apart.
     */
    public boolean isNodal() {
        if (!hasSameNodes()) {
            return false;
        }
        if (!(in.map() instanceof ElementMap.Offsets map)) {
            return in.map().isInjective();
        }
        if (map.isCurlOriented() || map.offsets().componentsCollide(map.components(), map.componentStride())) {
            return false;
        }
        BitSet listed = new BitSet();
        // With a bit past the end, clearing never has to search for the highest one.
        listed.set((int) map.length());
        for (int first = 0; first < map.offsets().size(); first += map.nodes()) {
            for (int i = first; i < first + map.nodes(); i++) {
                if (listed.get(map.offsets().at(i))) {
                    return false;
                }
                listed.set(map.offsets().at(i));
            }
            for (int i = first; i < first + map.nodes(); i++) {
                listed.clear(map.offsets().at(i));
            }
        }
        return true;
    }

    /** Tables are compared by content, so that two restrictions from one array serve as well as one. */
    private boolean hasSameNodes() {
        return in.map().equals(out.map())
                || (in.map() instanceof ElementMap.Offsets from
                        && out.map() instanceof ElementMap.Offsets to
                        && from.components() == to.components()
                        && (from.components() == 1 || from.componentStride() == to.componentStride())
                        && Objects.equals(from.orientation(), to.orientation())
                        && from.offsets().size() == to.offsets().size()
                        && IntStream.range(0, from.offsets().size())
                                .allMatch(i ->
                                        from.offsets().at(i) == to.offsets().at(i)));
    }

    /** Whether some entry of the vector belongs to both spaces. The vector has under 2^31 entries. */
    public boolean spacesMeet() {
        return reach(in.map()).intersects(reach(out.map()));
    }

    private static BitSet reach(ElementMap map) {
        BitSet reached = new BitSet();
        for (long e = 0; e < map.elements(); e++) {
            for (int node = 0; node < map.nodesIn(e); node++) {
                for (int c = 0; c < map.components(); c++) {
                    reached.set((int) map.position(e, node, c));
                }
            }
        }
        return reached;
    }

    /** Gives the terms of the entry that an element adds at the positions of its nodes {@code row} and {@code column}. */
    void orient(long element, int row, int column, Terms terms) {
        for (int m = Math.max(0, row - 1); m <= Math.min(rows() - 1, row + 1); m++) {
            int left = factor(out, element, m, row);
            for (int n = Math.max(0, column - 1); left != 0 && n <= Math.min(columns() - 1, column + 1); n++) {
                int right = factor(in, element, n, column);
                if (right != 0) {
                    terms.add(m, n, left * right);
                }
            }
        }
    }

    /** How much of the entry at the position of {@code listed} the gather gives to the node {@code gathered}. */
    private static int factor(FieldSpace space, long element, int gathered, int listed) {
        NodeOrientation orientation = space.map().orientation();
        if (orientation == null) {
            return gathered == listed ? 1 : 0;
        }
        int shift = listed - gathered;
        return Math.abs(shift) > orientation.band() / 2
                ? 0
                : orientation.at((int) element * space.map().nodes() + gathered, shift);
    }
}
