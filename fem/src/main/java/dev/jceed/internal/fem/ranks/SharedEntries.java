package dev.jceed.internal.fem.ranks;

import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Which of a rank's items, such as nodes, other ranks have too. The lowest rank that has an item owns it. Immutable. */
public final class SharedEntries {
    /**
     * Another rank that has some of the items.
     *
     * @param places of those among the shared ones, in an order that both ranks agree on
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Peer(int rank, int[] places) {}

    private final Collectives ranks;
    private final int count;
    private final int[] shared;
    private final List<Peer> peers;
    private final BitSet ghosts = new BitSet();

    /** @param peers in ascending order */
    SharedEntries(Collectives ranks, int count, int[] shared, List<Peer> peers) {
        this.ranks = ranks;
        this.count = count;
        this.shared = shared;
        this.peers = peers;
        for (Peer peer : peers) {
            if (peer.rank < ranks.rank()) {
                Arrays.stream(peer.places).forEach(place -> ghosts.set(shared[place]));
            }
        }
    }

    /** Items of one process, whatever other ranks there are. */
    public static SharedEntries alone(int count) {
        return new SharedEntries(Collectives.ALONE, count, new int[0], List.of());
    }

    public Collectives ranks() {
        return ranks;
    }

    public int count() {
        return count;
    }

    /** Ascending. Never write to it. */
    public int[] shared() {
        return shared;
    }

    public List<Peer> peers() {
        return peers;
    }

    /** The items that another rank owns, ascending. */
    public int[] ghosts() {
        return ghosts.stream().toArray();
    }

    public boolean owns(int item) {
        return !ghosts.get(item);
    }

    /** The items of all ranks, each counted once. Every rank calls this together. */
    public long totalCount() {
        return ranks.count(ownedCount());
    }

    private int ownedCount() {
        return count - ghosts.cardinality();
    }

    /** That of the parts of these items, where each has so many in a row. */
    public SharedEntries times(int parts) {
        return parts == 1 ? this : split(item -> item * parts);
    }

    /**
     * That of the parts of these items. A shared item must have as many on every rank.
     *
     * @param start of an item's parts, and of the end for {@link #count}
     */
    public SharedEntries split(IntUnaryOperator start) {
        int[] firsts = new int[shared.length + 1];
        for (int place = 0; place < shared.length; place++) {
            firsts[place + 1] = firsts[place] + start.applyAsInt(shared[place] + 1) - start.applyAsInt(shared[place]);
        }
        return new SharedEntries(
                ranks,
                start.applyAsInt(count),
                parts(shared, start),
                peers.stream()
                        .map(peer -> new Peer(peer.rank, parts(peer.places, place -> firsts[place])))
                        .filter(peer -> peer.places.length > 0)
                        .toList());
    }

    private static int[] parts(int[] items, IntUnaryOperator start) {
        return Arrays.stream(items)
                .flatMap(item -> IntStream.range(start.applyAsInt(item), start.applyAsInt(item + 1)))
                .toArray();
    }

    /** Replaces each shared item's value by its reduction over its ranks, with the same bits on each of them. */
    public double[] combine(double[] values, Communicator.Reduction how) {
        if (!ranks.isAlone()) {
            try (Arena arena = Arena.ofConfined()) {
                Transfer transfer = new Transfer(this, arena);
                Arrays.setAll(transfer.values, place -> values[shared[place]]);
                transfer.run(() -> {}, how);
                for (int place = 0; place < shared.length; place++) {
                    values[shared[place]] = transfer.values[place];
                }
            }
        }
        return values;
    }

    public double[] sum(double[] values) {
        return combine(values, Communicator.Reduction.SUM);
    }

    /** Replaces each ghost's value by its owner's. */
    public double[] fromOwners(double[] values) {
        // Adding this zero keeps every bit, even the sign of another zero.
        ghosts.stream().forEach(ghost -> values[ghost] = -0.0);
        return sum(values);
    }

    /** Adds the shared items that any of their ranks has in its set. */
    public BitSet unite(BitSet items) {
        if (!ranks.isAlone()) {
            double[] marks = new double[count];
            items.stream().forEach(item -> marks[item] = 1);
            sum(marks);
            Arrays.stream(shared).filter(item -> marks[item] > 0).forEach(items::set);
        }
        return items;
    }

    /** Numbers the items of all ranks from 0, rank by rank of their owners. */
    public long[] numbers() {
        double[] numbers = new double[count];
        long next = ranks.before(ownedCount());
        for (int item = 0; item < count; item++) {
            numbers[item] = owns(item) ? (double) next++ : 0;
        }
        return Arrays.stream(fromOwners(numbers))
                .mapToLong(number -> (long) number)
                .toArray();
    }
}
