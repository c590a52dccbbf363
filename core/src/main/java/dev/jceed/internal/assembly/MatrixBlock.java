package dev.jceed.internal.assembly;

import dev.jceed.internal.loop.Join;
import dev.jceed.internal.loop.Loops;
import dev.jceed.internal.loop.Workers;
import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.model.NodeOrientation;
import dev.jceed.internal.plan.FieldSpace;
import dev.jceed.internal.plan.OperatorPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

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
        return !map.isCurlOriented()
                && !map.offsets().componentsCollide(map.components(), map.componentStride())
                && !map.offsets().repeatsInAnElement(map.nodes());
    }

    /** Tables are compared by content, so that two restrictions from one array serve as well as one. */
    private boolean hasSameNodes() {
        return in.map().equals(out.map())
                || (in.map() instanceof ElementMap.Offsets from
                        && out.map() instanceof ElementMap.Offsets to
                        && from.components() == to.components()
                        && (from.components() == 1 || from.componentStride() == to.componentStride())
                        && Objects.equals(from.orientation(), to.orientation())
                        && Arrays.equals(from.offsets().array(), to.offsets().array()));
    }

    /** Whether some entry of the vector belongs to both spaces. The vector has under 2^31 entries. */
    public boolean spacesMeet() {
        boolean[] read = reach(in.map());
        boolean[] written = reach(out.map());
        return Loops.host().reduce(Join.MAX, read.length, read.length, i -> read[i] && written[i] ? 1 : 0) > 0;
    }

    private static boolean[] reach(ElementMap map) {
        boolean[] reached = new boolean[(int) map.length()];
        Workers.COMMON.share(map.elements(), map.totalNodes() * map.components(), (from, to) -> {
            for (long e = from; e < to; e++) {
                for (int node = 0; node < map.nodesIn(e); node++) {
                    for (int c = 0; c < map.components(); c++) {
                        reached[(int) map.position(e, node, c)] = true;
                    }
                }
            }
        });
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
