package dev.jceed.internal.fem.space;

import dev.jceed.internal.loop.Loops;

/**
 * Loops over cells that write to their nodes, on the host's cores. Each thread takes a range of nodes, and visits the
 * cells that touch it. So each node gets its terms in the order of a serial loop, with no atomics. Nodes that are close
 * have close numbers, so few cells are visited twice.
 */
public final class NodeRanges {
    /** Visits some of a patch's elements, which are ascending, and writes only to the nodes from one up to another. */
    public interface Task {
        void run(int[] elements, int firstNode, int endNode);
    }

    private static final int LEAST_NODES = 2048;

    private NodeRanges() {}

    /** Runs a task for each range of nodes, on a patch of cells. */
    public static void forEach(Numbering numbering, Patch patch, Task task) {
        int most = Math.min(4 * Runtime.getRuntime().availableProcessors(), Long.SIZE);
        int width = Math.max(Math.ceilDiv(numbering.nodeCount(), most), LEAST_NODES);
        int each = numbering.element(patch.shape()).nodeCount();
        int[] nodes = patch.nodes(numbering);
        // Bit r is set if the element has a node in range r.
        long[] touched = new long[patch.size()];
        Loops host = Loops.host();
        host.forEach(
                touched.length, nodes.length, element -> touched[element] = ranges(nodes, element * each, each, width));
        host.forEach(Math.ceilDiv(numbering.nodeCount(), width), Long.MAX_VALUE, range -> {
            int end = (int) Math.min((range + 1L) * width, numbering.nodeCount());
            task.run(withBit(touched, range), range * width, end);
        });
    }

    private static long ranges(int[] nodes, int start, int count, int width) {
        long bits = 0;
        for (int at = start; at < start + count; at++) {
            bits |= 1L << (nodes[at] / width);
        }
        return bits;
    }

    private static int[] withBit(long[] words, int bit) {
        long count = 0;
        for (long word : words) {
            count += (word >>> bit) & 1;
        }
        int[] indices = new int[(int) count];
        for (int i = 0, found = 0; found < indices.length; i++) {
            indices[found] = i;
            found += (int) (words[i] >>> bit) & 1;
        }
        return indices;
    }
}
