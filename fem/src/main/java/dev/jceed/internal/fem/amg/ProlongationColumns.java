package dev.jceed.internal.fem.amg;

import dev.jceed.internal.fem.ranks.Rendezvous;
import dev.jceed.internal.fem.ranks.SharedEntries;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loops;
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
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The local columns of a prolongation: this rank's aggregates, then those of other ranks that its rows reach. A shared node
 * has the same row on all its ranks, so the coarse matrix is the sum of the ranks' local Galerkin products. An aggregate's
 * "name" is its global number. Several ranks agree on the columns on the host, and a single rank has nothing to do.
 */
final class ProlongationColumns {
    /** Each node's aggregate, or {@link Aggregates#NONE}. */
    final Ints of;

    private final Loops loops;
    private final SharedEntries nodes;
    private final int own;
    private final long first;
    private final List<Long> foreign = new ArrayList<>();
    private final Map<Long, Integer> byName = new HashMap<>();
    /** The names in each shared node's row. */
    private final Map<Integer, NavigableSet<Long>> sharedRows = new HashMap<>();

    /** Takes the number of this rank's aggregates, and each node's among them. It may overwrite that buffer. */
    ProlongationColumns(NodeDistribution distribution, int own, Ints aggregates) {
        loops = distribution.loops;
        nodes = distribution.nodes();
        this.own = own;
        first = nodes.ranks().before(own);
        of = nodes.ranks().isAlone() ? aggregates : loops.place(Ints.of(withForeign(aggregates.toArray())));
    }

    /** Gives each shared node the aggregate that it has on its leader, which is the only rank to give it one. */
    private int[] withForeign(int[] aggregates) {
        double[] names = new double[aggregates.length];
        for (int node : nodes.shared()) {
            names[node] = aggregates[node] == Aggregates.NONE ? 0 : (double) (first + aggregates[node] + 1);
        }
        nodes.sum(names);
        for (int node : nodes.shared()) {
            NavigableSet<Long> row = new TreeSet<>();
            if (names[node] > 0) {
                row.add((long) names[node] - 1);
                aggregates[node] = column(row.first());
            }
            sharedRows.put(node, row);
        }
        return aggregates;
    }

    int count() {
        return own + foreign.size();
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

    /** Adds to each shared row the columns that it has on the other ranks. With several ranks the result is on the host. */
    BlockPattern unite(BlockPattern reached) {
        if (nodes.ranks().isAlone()) {
            return reached;
        }
        BlockPattern local = reached.on(Loops.host());
        for (int node : nodes.shared()) {
            for (int k = local.start(node); k < local.end(node); k++) {
                row(node).add(name(local.column(k)));
            }
        }
        uniteRows();
        int[] starts = new int[nodes.count() + 1];
        Arrays.setAll(starts, i -> i == 0 ? 0 : local.end(i - 1) - local.start(i - 1));
        sharedRows.forEach((node, row) -> starts[node + 1] = row.size());
        Arrays.stream(nodes.shared()).forEach(node -> row(node).forEach(this::column));
        long blocks = Arrays.stream(starts).asLongStream().sum();
        int[] columns = new int[BlockPattern.checkSize(blocks, local.height(), local.width(), count())];
        Arrays.parallelPrefix(starts, Integer::sum);
        for (int node = 0; node < nodes.count(); node++) {
            int length = local.end(node) - local.start(node);
            System.arraycopy(local.columns().toArray(), local.start(node), columns, starts[node], length);
        }
        for (int node : nodes.shared()) {
            int[] united = row(node).stream().mapToInt(this::column).sorted().toArray();
            System.arraycopy(united, 0, columns, starts[node], united.length);
        }
        return new BlockPattern(local.height(), local.width(), count(), Ints.of(starts), Ints.of(columns));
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

    /** The values in the shared rows of a matrix with the pattern from {@link #unite}, in the order of their names. */
    SharedValues sharedValues(BlockPattern pattern) {
        IntStream.Builder places = IntStream.builder();
        int[] starts = new int[nodes.shared().length + 1];
        int next = 0;
        for (int node : nodes.shared()) {
            for (long name : row(node)) {
                int offset = pattern.offset(node, pattern.find(node, column(name)));
                for (int k = 0; k < pattern.height() * pattern.width(); k++) {
                    places.add(offset + k / pattern.width() * pattern.stride(node) + k % pattern.width());
                }
            }
            starts[next + 1] = starts[next] + pattern.height() * pattern.stride(node);
            next++;
        }
        return new SharedValues(loops, nodes, starts, places.build().toArray());
    }

    /** The next level's distribution. An aggregate's leader is the rank that made it, which has most of its couplings. */
    NodeDistribution coarse(int size) {
        Rendezvous rendezvous = new Rendezvous(nodes.ranks());
        sharedRows.values().stream()
                .flatMap(Set::stream)
                .distinct()
                .forEach(name -> rendezvous.offer(column(name), name));
        int made = own;
        return new NodeDistribution(loops, rendezvous.meet(count()).sharing(), size, node -> node < made);
    }
}
