package dev.jceed.internal.fem.amg;

import dev.jceed.internal.fem.ranks.SharedEntries;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * The parallel layout of one level's nodes. The level's matrix is the sum of the ranks' local matrices, so no rank has the
 * complete row of a shared node. Each node has one leader: the rank that puts it into an aggregate.
 */
public final class NodeDistribution {
    private final SharedEntries nodes;
    private final SharedEntries entries;
    private final IntPredicate leads;
    private final int size;
    private final long totalNodes;

    /** For the finest level, on which a node's owner is its leader. */
    public NodeDistribution(SharedEntries nodes, int size) {
        this(nodes, size, nodes::owns);
    }

    NodeDistribution(SharedEntries nodes, int size, IntPredicate leads) {
        this.nodes = nodes;
        this.size = size;
        this.leads = leads;
        entries = nodes.times(size);
        totalNodes = nodes.totalCount();
    }

    public SharedEntries nodes() {
        return nodes;
    }

    /** The number of entries at each node. */
    public int size() {
        return size;
    }

    public long totalNodes() {
        return totalNodes;
    }

    boolean leads(int node) {
        return leads.test(node);
    }

    /** The diagonal of the global matrix, at this rank's entries. */
    public double[] diagonal(BlockMatrix matrix) {
        return sum(matrix.diagonal());
    }

    /** Sums one value for each entry over the ranks, in place. */
    double[] sum(double[] values) {
        return entries.sum(values);
    }

    /** Overwrites each node's values with those on its leader. A node has {@code each} values. */
    double[] fromLeaders(double[] values, int each) {
        for (int node : nodes.shared()) {
            if (!leads(node)) {
                Arrays.fill(values, node * each, (node + 1) * each, 0);
            }
        }
        return nodes.times(each).sum(values);
    }
}
