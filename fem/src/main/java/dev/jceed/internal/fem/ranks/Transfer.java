package dev.jceed.internal.fem.ranks;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;

/** The buffers in which the values of shared items go to their other ranks. For one thread at a time. */
public final class Transfer {
    /** One for each shared item: this rank's before a {@link #run}, and the result after it. */
    public final double[] values;

    private final Sharing sharing;
    private final double[] own;
    private final boolean[] begun;
    private final double[] staged;
    private final List<Communicator.Message> sends = new ArrayList<>();
    private final List<Communicator.Message> receives = new ArrayList<>();

    public Transfer(Sharing sharing, Arena arena) {
        this.sharing = sharing;
        values = new double[sharing.shared().length];
        own = new double[values.length];
        begun = new boolean[values.length];
        staged = new double[values.length];
        for (Sharing.Peer peer : sharing.peers()) {
            sends.add(new Communicator.Message(peer.rank(), arena.allocate(JAVA_DOUBLE, peer.places().length)));
            receives.add(new Communicator.Message(peer.rank(), arena.allocate(JAVA_DOUBLE, peer.places().length)));
        }
    }

    /** Folds in the order of the ranks, so that all get the same bits. */
    public void run(Runnable whileUnderWay, DoubleBinaryOperator fold) {
        List<Sharing.Peer> peers = sharing.peers();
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
        System.arraycopy(values, 0, own, 0, own.length);
        Arrays.fill(begun, false);
        int next = 0;
        while (next < peers.size() && peers.get(next).rank() < sharing.ranks().rank()) {
            foldPeer(next++, fold);
        }
        for (int place = 0; place < own.length; place++) {
            fold(place, own[place], fold);
        }
        while (next < peers.size()) {
            foldPeer(next++, fold);
        }
    }

    private void foldPeer(int peer, DoubleBinaryOperator fold) {
        int[] places = sharing.peers().get(peer).places();
        MemorySegment.copy(receives.get(peer).bytes(), JAVA_DOUBLE, 0, staged, 0, places.length);
        for (int k = 0; k < places.length; k++) {
            fold(places[k], staged[k], fold);
        }
    }

    private void fold(int place, double value, DoubleBinaryOperator fold) {
        values[place] = begun[place] ? fold.applyAsDouble(values[place], value) : value;
        begun[place] = true;
    }
}
