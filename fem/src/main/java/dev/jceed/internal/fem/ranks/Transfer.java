package dev.jceed.internal.fem.ranks;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The buffers in which the values of shared items go to their other ranks. For one thread at a time. */
public final class Transfer {
    /** One for each shared item: this rank's before a {@link #run}, and the result after it. */
    public final double[] values;

    private final SharedEntries sharing;
    /** The places of the items that a lower rank has too. */
    private final int[] ghosts;

    private final double[] own;
    private final double[] staged;
    private final List<Communicator.Message> sends = new ArrayList<>();
    private final List<Communicator.Message> receives = new ArrayList<>();

    public Transfer(SharedEntries sharing, Arena arena) {
        this.sharing = sharing;
        values = new double[sharing.shared().length];
        ghosts = IntStream.range(0, values.length)
                .filter(place -> !sharing.owns(sharing.shared()[place]))
                .toArray();
        own = new double[ghosts.length];
        staged = new double[values.length];
        for (SharedEntries.Peer peer : sharing.peers()) {
            sends.add(new Communicator.Message(peer.rank(), arena.allocate(JAVA_DOUBLE, peer.places().length)));
            receives.add(new Communicator.Message(peer.rank(), arena.allocate(JAVA_DOUBLE, peer.places().length)));
        }
    }

    /** Exchanges the values and reduces them in rank order, so that all ranks get bitwise equal results. */
    public void run(Runnable whileUnderWay, Communicator.Reduction how) {
        List<SharedEntries.Peer> peers = sharing.peers();
        for (int i = 0; i < peers.size(); i++) {
            int[] places = peers.get(i).places();
            for (int k = 0; k < places.length; k++) {
                staged[k] = values[places[k]];
            }
            MemorySegment.copy(staged, 0, sends.get(i).bytes(), JAVA_DOUBLE, 0, places.length);
        }
        Communicator.Exchange exchange = sharing.ranks().wire().start(sends, receives);
        try {
            whileUnderWay.run();
        } finally {
            exchange.finish();
        }
        double neutral =
                switch (how) {
                    case SUM -> -0.0;
                    case MIN -> Double.POSITIVE_INFINITY;
                    case MAX -> Double.NEGATIVE_INFINITY;
                };
        for (int k = 0; k < ghosts.length; k++) {
            own[k] = values[ghosts[k]];
            values[ghosts[k]] = neutral;
        }
        int next = 0;
        while (next < peers.size() && peers.get(next).rank() < sharing.ranks().rank()) {
            foldPeer(next++, how);
        }
        fold(ghosts, own, how);
        while (next < peers.size()) {
            foldPeer(next++, how);
        }
    }

    private void foldPeer(int peer, Communicator.Reduction how) {
        int[] places = sharing.peers().get(peer).places();
        MemorySegment.copy(receives.get(peer).bytes(), JAVA_DOUBLE, 0, staged, 0, places.length);
        fold(places, staged, how);
    }

    private void fold(int[] places, double[] terms, Communicator.Reduction how) {
        for (int k = 0; k < places.length; k++) {
            double before = values[places[k]];
            values[places[k]] = how == Communicator.Reduction.SUM
                    ? before + terms[k]
                    : how == Communicator.Reduction.MIN ? Math.min(before, terms[k]) : Math.max(before, terms[k]);
        }
    }
}
