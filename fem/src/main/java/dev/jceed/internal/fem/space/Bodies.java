package dev.jceed.internal.fem.space;

import java.util.Arrays;

/** The disconnected parts of a mesh. Cells that share a node, if only one, are in the same body. */
public final class Bodies {
    /** A forest, in which each node's parent is no higher than itself; afterwards, each node's body. */
    private final int[] labels;

    private final int count;

    public Bodies(Numbering numbering) {
        labels = new int[numbering.nodeCount()];
        Arrays.setAll(labels, node -> node);
        for (int cell : numbering.order()) {
            int[] table = numbering.table(cell);
            int start = numbering.start(cell);
            for (int at = start + 1, end = start + numbering.elementOf(cell).nodeCount(); at < end; at++) {
                int first = root(table[start]);
                int second = root(table[at]);
                labels[Math.max(first, second)] = Math.min(first, second);
            }
        }
        int next = 0;
        for (int node = 0; node < labels.length; node++) {
            labels[node] = labels[node] == node ? next++ : labels[labels[node]];
        }
        count = next;
    }

    private int root(int node) {
        int at = node;
        while (labels[at] != at) {
            labels[at] = labels[labels[at]];
            at = labels[at];
        }
        return at;
    }

    public int count() {
        return count;
    }

    /** The body of a node, from 0. */
    public int of(int node) {
        return labels[node];
    }
}
