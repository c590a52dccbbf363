package dev.jceed.internal.fem.amg;

import dev.jceed.internal.fem.ranks.Rendezvous;
import dev.jceed.internal.fem.ranks.SharedEntries;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The local columns of a prolongation: this rank's aggregates, then those of other ranks that its rows reach. A shared node
 * has the same row on all its ranks, so the coarse matrix is the sum of the ranks' local Galerkin products. An aggregate's
 * "name" is its global number.
 */
final class ProlongationColumns {

    /** Each node's aggregate, or {@link Aggregates#NONE}. */
    final int[] of;

    private final SharedEntries nodes;
    private final int own;
    private final long first;
    private final double[] sizes;
    private final List<Long> foreign = new ArrayList<>();
    private final Map<Long, Integer> byName = new HashMap<>();
    /** The names in each shared node's row. */
    private final Map<Integer, NavigableSet<Long>> sharedRows = new HashMap<>();

    ProlongationColumns(NodeDistribution distribution, Aggregates aggregates) {
        nodes = distribution.nodes();
        own = aggregates.count;
        first = nodes.ranks().before(own);
        of = aggregates.of.clone();
        int[] members = aggregates.sizes();
        sizes = distribution.fromLeaders(
                Arrays.stream(of)
                        .mapToDouble(one -> one == Aggregates.NONE ? 0 : members[one])
                        .toArray(),
                1);
        double[] names = distribution.fromLeaders(
                Arrays.stream(of)
                        .mapToDouble(one -> one == Aggregates.NONE ? -1 : (double) (first + one))
                        .toArray(),
                1);
        for (int node : nodes.shared()) {
            of[node] = names[node] < 0 ? Aggregates.NONE : column((long) names[node]);
        }
    }

    int count() {
        return own + foreign.size();
    }

    /** The number of nodes in a node's aggregate. */
    int sizeAt(int node) {
        return (int) sizes[node];
    }

    private int column(long name) {
        return name >= first && name < first + own
                ? (int) (name - first)
                : byName.computeIfAbsent(name, _ -> {
                    foreign.add(name);
                    return count() - 1;
                });
    }

    private long name(int column) {
        return column < own ? first + column : foreign.get(column - own);
    }

    /** The prolongation's pattern, from the columns that this rank's couplings reach. It adds those of the other ranks'. */
    BlockPattern pattern(int height, int width, BlockPattern.Rows reach) {
        for (int node : nodes.shared()) {
            NavigableSet<Long> row = new TreeSet<>();
            reach.visit(node, column -> row.add(name(column)));
            if (of[node] != Aggregates.NONE) {
                row.add(name(of[node]));
            }
            sharedRows.put(node, row);
        }
        uniteRows();
        Arrays.stream(nodes.shared()).forEach(node -> row(node).forEach(this::column));
        return BlockPattern.of(nodes.count(), count(), height, width, (node, column) -> {
            if (sharedRows.containsKey(node)) {
                row(node).forEach(name -> column.accept(column(name)));
            } else {
                reach.visit(node, column);
            }
        });
    }

    private NavigableSet<Long> row(int node) {
        return sharedRows.getOrDefault(node, Collections.emptyNavigableSet());
    }

    private void uniteRows() {
        Map<Integer, long[]> outgoing = new HashMap<>();
        for (SharedEntries.Peer peer : nodes.peers()) {
            LongStream.Builder words = LongStream.builder();
            for (int place : peer.places()) {
                NavigableSet<Long> row = row(nodes.shared()[place]);
                words.add(row.size());
                row.forEach(words::add);
            }
            outgoing.put(peer.rank(), words.build().toArray());
        }
        long[][] incoming = nodes.ranks().exchange(rank -> outgoing.getOrDefault(rank, new long[0]));
        for (SharedEntries.Peer peer : nodes.peers()) {
            LongBuffer words = LongBuffer.wrap(incoming[peer.rank()]);
            for (int place : peer.places()) {
                for (long left = words.get(); left > 0; left--) {
                    row(nodes.shared()[place]).add(words.get());
                }
            }
        }
    }

    /** Returns a function that sums the shared rows of a matrix with this {@link #pattern} over the ranks. */
    Consumer<BlockMatrix> rowSum(BlockPattern pattern) {
        IntStream.Builder found = IntStream.builder();
        int[] starts = new int[nodes.count() + 1];
        for (int node : nodes.shared()) {
            for (long name : row(node)) {
                int offset = pattern.offset(node, pattern.find(node, column(name)));
                for (int k = 0; k < pattern.height * pattern.width; k++) {
                    found.add(offset + k / pattern.width * pattern.stride(node) + k % pattern.width);
                }
            }
            starts[node + 1] = pattern.height * pattern.stride(node);
        }
        Arrays.parallelPrefix(starts, Integer::sum);
        int[] places = found.build().toArray();
        SharedEntries values = nodes.split(node -> starts[node]);
        return matrix -> {
            double[] sums = values.sum(Arrays.stream(places)
                    .mapToDouble(place -> matrix.values[place])
                    .toArray());
            for (int i = 0; i < places.length; i++) {
                matrix.values[places[i]] = sums[i];
            }
        };
    }

    /** The next level's distribution. An aggregate's leader is the rank that made it, which has most of its couplings. */
    NodeDistribution coarse(int size) {
        Rendezvous rendezvous = new Rendezvous(nodes.ranks());
        sharedRows.values().stream()
                .flatMap(Set::stream)
                .distinct()
                .forEach(name -> rendezvous.offer(column(name), name));
        int made = own;
        return new NodeDistribution(rendezvous.meet(count()).sharing(), size, node -> node < made);
    }
}
