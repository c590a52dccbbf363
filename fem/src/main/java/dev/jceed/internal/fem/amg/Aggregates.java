package dev.jceed.internal.fem.amg;

import java.util.Arrays;

/**
 * Disjoint groups of strongly coupled nodes, among the nodes that this rank leads (see {@link NodeDistribution}). A node
 * with no strong coupling may be in no aggregate. Only a node whose strong couplings all go to other ranks is an aggregate
 * by itself.
 */
final class Aggregates {
    static final int NONE = -1;

    /** Each node's aggregate. */
    final int[] of;

    final int count;

    Aggregates(BlockPattern graph, float[] couplings, NodeDistribution distribution) {
        float[] strengths = amongLed(graph, couplings, distribution);
        int[] cores = new int[graph.rowCount()];
        Arrays.fill(cores, NONE);
        int next = 0;
        for (int node = 0; node < cores.length; node++) {
            if (cores[node] == NONE
                    && distribution.leads(node)
                    && depends(graph, couplings, node)
                    && hasOnlyFreeNeighbours(graph, strengths, cores, node)) {
                cores[node] = next;
                for (int k = graph.starts[node]; k < graph.starts[node + 1]; k++) {
                    if (strengths[k] > 0) {
                        cores[graph.columns[k]] = next;
                    }
                }
                next++;
            }
        }
        count = next;
        // The remaining nodes join the aggregates of the first pass, and not each other, which would form chains.
        of = new int[cores.length];
        float[] pulls = new float[count];
        Arrays.setAll(of, node -> cores[node] != NONE ? cores[node] : strongest(graph, strengths, cores, node, pulls));
    }

    /** The number of nodes in each. */
    int[] sizes() {
        int[] sizes = new int[count];
        Arrays.stream(of).filter(aggregate -> aggregate != NONE).forEach(aggregate -> sizes[aggregate]++);
        return sizes;
    }

    private static float[] amongLed(BlockPattern graph, float[] couplings, NodeDistribution distribution) {
        if (distribution.nodes().shared().length == 0) {
            return couplings;
        }
        float[] kept = new float[couplings.length];
        for (int node = 0; node < graph.rowCount(); node++) {
            for (int k = graph.starts[node]; k < graph.starts[node + 1]; k++) {
                kept[k] = distribution.leads(node) && distribution.leads(graph.columns[k]) ? couplings[k] : 0;
            }
        }
        return kept;
    }

    private static boolean depends(BlockPattern graph, float[] strengths, int node) {
        for (int k = graph.starts[node]; k < graph.starts[node + 1]; k++) {
            if (strengths[k] > 0) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasOnlyFreeNeighbours(BlockPattern graph, float[] strengths, int[] cores, int node) {
        for (int k = graph.starts[node]; k < graph.starts[node + 1]; k++) {
            if (strengths[k] > 0 && cores[graph.columns[k]] != NONE) {
                return false;
            }
        }
        return true;
    }

    /** The first-pass aggregate to which a node couples most strongly. {@code pulls} is all zeros before and after. */
    private static int strongest(BlockPattern graph, float[] strengths, int[] cores, int node, float[] pulls) {
        int best = NONE;
        for (int k = graph.starts[node]; k < graph.starts[node + 1]; k++) {
            int core = cores[graph.columns[k]];
            if (core != NONE && strengths[k] > 0) {
                pulls[core] += strengths[k];
                best = best == NONE || pulls[core] > pulls[best] ? core : best;
            }
        }
        for (int k = graph.starts[node]; k < graph.starts[node + 1]; k++) {
            if (cores[graph.columns[k]] != NONE) {
                pulls[cores[graph.columns[k]]] = 0;
            }
        }
        return best;
    }
}
