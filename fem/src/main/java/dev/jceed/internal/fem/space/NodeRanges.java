package dev.jceed.internal.fem.space;

import dev.jceed.internal.loop.Loops;
import java.util.BitSet;

/**
 * Loops over cells that write to their nodes, on the host's cores. Each thread takes a range of nodes, and visits the
 * cells that touch it. So each node gets its terms in the order of a serial loop, with no atomics. Nodes that are close
 * have close numbers, so few cells are visited twice.
 */
public final class NodeRanges {
    /** Visits some of a patch's elements in ascending order, and writes only to the nodes from one up to another. */
    public interface Task {
        void run(BitSet elements, int firstNode, int endNode);
    }

    private static final int LEAST_NODES = 2048;
    private static final int MOST_RANGES = 64;

    private NodeRanges() {}

    /** Runs a task for each range of nodes, on a patch of cells. */
    public static void forEach(Numbering numbering, Patch patch, Task task) {
        int most = Math.min(4 * Runtime.getRuntime().availableProcessors(), MOST_RANGES);
        int width = Math.max(Math.ceilDiv(numbering.nodeCount(), most), LEAST_NODES);
        int each = numbering.element(patch.shape()).nodeCount();
        int[] nodes = patch.nodes(numbering);
        // For each range, a bit for each element that has a node in it. One thread makes each word.
        int words = Math.ceilDiv(patch.size(), Long.SIZE);
        long[][] touched = new long[Math.ceilDiv(numbering.nodeCount(), width)][words];
        Loops.host().forEach(words, nodes.length, word -> {
            int first = word * Long.SIZE;
            for (int element = first; element < Math.min(first + Long.SIZE, patch.size()); element++) {
                mark(touched, element, nodes, each, width);
            }
        });
        Loops.host().forEach(touched.length, 64L * nodes.length, range -> {
            int end = (int) Math.min((range + 1L) * width, numbering.nodeCount());
            task.run(BitSet.valueOf(touched[range]), range * width, end);
        });
    }

    private static void mark(long[][] touched, int element, int[] nodes, int each, int width) {
        for (int at = element * each; at < (element + 1) * each; at++) {
            touched[nodes[at] / width][element / Long.SIZE] |= 1L << (element % Long.SIZE);
        }
    }
}
