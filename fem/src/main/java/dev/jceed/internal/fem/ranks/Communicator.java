package dev.jceed.internal.fem.ranks;

import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The processes of one run. Every rank makes the same calls in the same order, even one that has nothing to send, and
 * from one thread at a time.
 */
public interface Communicator {
    enum Reduction {
        SUM,
        MIN,
        MAX
    }

    /** Off-heap bytes for or from another rank, fewer than 2^31. Both ends know the length. */
    record Message(int peer, MemorySegment bytes) {}

    /** Messages under way, whose bytes must be left alone. */
    interface Exchange {
        /** Waits for all of them. */
        void finish();
    }

    int rank();

    int size();

    /** Replaces each value by its reduction over the ranks, with the same bits on all. A NaN on any rank gives NaN. */
    void reduce(Reduction how, double[] values);

    /** Gives rank r entry r, and returns what each rank gave this one. */
    long[] allToAll(long[] values);

    /** Messages between two ranks arrive in the order of their starts. Several exchanges may be under way. */
    Exchange start(List<Message> sends, List<Message> receives);
}
