package dev.jceed.internal.fem.space;

import dev.jceed.internal.fem.mesh.DisjointSets;
import dev.jceed.internal.fem.ranks.Collectives;
import dev.jceed.internal.fem.ranks.Communicator;
import dev.jceed.internal.fem.ranks.SharedEntries;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The connected components ("bodies") of a mesh, over all ranks. Cells that share even one node are in the same body. */
public final class ConnectedComponents {
    /** The connected component of each node. */
    private final int[] labels;

    private final int count;
    private final Numbering numbering;

    public ConnectedComponents(Numbering numbering) {
        this.numbering = numbering;
        labels = new int[numbering.nodeCount()];
        DisjointSets sets = new DisjointSets(labels.length);
        for (int cell : numbering.order()) {
            int[] nodes = numbering.nodesOf(cell);
            for (int node : nodes) {
                sets.union(nodes[0], node);
            }
        }
        int next = 0;
        for (int node = 0; node < labels.length; node++) {
            labels[node] = sets.find(node) == node ? next++ : labels[sets.find(node)];
        }
        count = numbering.mesh().ranks().isAlone() ? next : join(next, numbering.sharing());
    }

    /** Each of a rank's own parts takes the lowest number among the parts that it touches, until none changes. */
    private int join(int parts, SharedEntries sharing) {
        Collectives ranks = sharing.ranks();
        long first = ranks.before(parts);
        long[] lowest = LongStream.range(first, first + parts).toArray();
        double[] atNodes = new double[labels.length];
        boolean changed = true;
        while (ranks.any(changed)) {
            Arrays.stream(sharing.shared()).forEach(node -> atNodes[node] = (double) lowest[labels[node]]);
            sharing.combine(atNodes, Communicator.Reduction.MIN);
            changed = false;
            for (int node : sharing.shared()) {
                changed |= (long) atNodes[node] < lowest[labels[node]];
                lowest[labels[node]] = Math.min(lowest[labels[node]], (long) atNodes[node]);
            }
        }
        long[] roots = ranks.join(IntStream.range(0, parts)
                .filter(part -> lowest[part] == first + part)
                .mapToLong(part -> lowest[part])
                .toArray());
        Arrays.setAll(labels, node -> Arrays.binarySearch(roots, lowest[labels[node]]));
        return roots.length;
    }

    /** The coordinates of one of a body's nodes, for a message. */
    public String point(int body) {
        int dimension = numbering.mesh().dimension();
        Optional<double[]> here = IntStream.range(0, labels.length)
                .filter(node -> labels[node] == body)
                .mapToObj(node -> Arrays.copyOfRange(numbering.coordinates(), node * dimension, (node + 1) * dimension))
                .findFirst();
        return Arrays.toString(numbering.mesh().ranks().firstOf(here).orElseThrow());
    }

    public int count() {
        return count;
    }

    /** The body of a node, from 0. */
    public int of(int node) {
        return labels[node];
    }
}
