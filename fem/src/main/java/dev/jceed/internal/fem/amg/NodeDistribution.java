package dev.jceed.internal.fem.amg;

import dev.jceed.internal.fem.ranks.SharedEntries;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * How the nodes of a level lie on the ranks. The level's matrix is the sum of the ranks' own, so a shared node's row is
 * whole on none of them. One rank leads each node, and puts it into an aggregate.
 */
public final class NodeDistribution {
    private final SharedEntries nodes;
    private final SharedEntries entries;
    private final IntPredicate leads;
    private final int size;
    private final long totalNodes;

    /** For the finest level, whose owners lead. */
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

    /** The entries of a node. */
    public int size() {
        return size;
    }

    public long totalNodes() {
        return totalNodes;
    }

    boolean leads(int node) {
        return leads.test(node);
    }

    /** That of the whole matrix, at this rank's entries. */
    public double[] diagonal(BlockMatrix matrix) {
        return sum(matrix.diagonal());
    }

    /** In place, for a value at each entry. */
    double[] sum(double[] values) {
        return entries.sum(values);
    }

    /** Gives each node its leader's values, in place, of which it has so many. */
    double[] fromLeaders(double[] values, int each) {
        for (int node : nodes.shared()) {
            if (!leads(node)) {
                Arrays.fill(values, node * each, (node + 1) * each, 0);
            }
        }
        return nodes.times(each).sum(values);
    }
}
