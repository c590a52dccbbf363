package dev.jceed.internal.fem.amg;

import dev.jceed.internal.fem.ranks.SharedEntries;
import dev.jceed.internal.loop.Doubles;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loops;
import java.util.function.IntPredicate;

/**
 * The parallel layout of one level's nodes. The level's matrix is the sum of the ranks' local matrices, so no rank has the
 * complete row of a shared node. Each node has one leader: the rank that puts it into an aggregate.
 */
public final class NodeDistribution {
    /** Where this rank's part of the level lies. */
    final Loops loops;

    private final SharedEntries nodes;
    private final SharedValues entries;
    private final IntPredicate leads;
    private final int size;
    private final long totalNodes;

    /** For the finest level, on which a node's owner is its leader. */
    public NodeDistribution(Loops loops, SharedEntries nodes, int size) {
        this(loops, nodes, size, nodes::owns);
    }

    NodeDistribution(Loops loops, SharedEntries nodes, int size, IntPredicate leads) {
        this.loops = loops;
        this.nodes = nodes;
        this.size = size;
        this.leads = leads;
        entries = SharedValues.of(loops, nodes, size);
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

    /** A buffer with 1 at each shared node that passes a test, and 0 at all other nodes. */
    Ints flags(IntPredicate test) {
        if (nodes.shared().length == 0) {
            return loops.ints(nodes.count());
        }
        int[] flags = new int[nodes.count()];
        for (int node : nodes.shared()) {
            flags[node] = test.test(node) ? 1 : 0;
        }
        return loops.place(Ints.of(flags));
    }

    /** Sums one value for each entry over the ranks, in place. */
    void sum(Doubles values) {
        entries.sum(values);
    }

    /** Overwrites each node's values with those on its leader. A node has {@code each} values. */
    void fromLeaders(Doubles values, int each) {
        try (Loops scratch = loops.scope()) {
            SharedValues.of(scratch, nodes, each).sum(values, place -> leads(nodes.shared()[place / each]));
        }
    }
}
