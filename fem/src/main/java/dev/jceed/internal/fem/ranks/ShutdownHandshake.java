package dev.jceed.internal.fem.ranks;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jceed.internal.bindings.mpi.Mpi.Fold;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * What ranks tell each other as they end, on a separate communicator.
 *
 * <p>Each sends the next in a ring the number of calls that it made. A rank that has made more knows that it was abandoned,
 * and the rank after the one that ended first is always such a rank. Each also joins one reduction, which completes when all
 * have ended, and says which of them failed.
 */
final class ShutdownHandshake {
    /** The count of a rank that failed. It reports its own failure, so the next rank must not. */
    private static final long FAILED = Long.MAX_VALUE;

    private final MpiChannel channel;
    private final MemorySegment ownCalls = longs(1);
    private final MemorySegment previousCalls = longs(1);
    private final MemorySegment own = longs(2);
    private final MemorySegment all = longs(2);
    private final MemorySegment sending = longs(1);
    private final MemorySegment receiving = longs(1);
    private final MemorySegment reducing = longs(1);
    private boolean heard;

    ShutdownHandshake(MpiChannel channel) {
        this.channel = channel;
    }

    private static MemorySegment longs(int count) {
        return Arena.global().allocate(JAVA_LONG, count);
    }

    int previousRank() {
        return Math.floorMod(channel.rank() - 1, channel.size());
    }

    void sayDone(long calls) {
        say(calls, 1, 0);
    }

    void sayFailed(int status) {
        // The maximum of these is the lowest rank's, with its status in the low half.
        say(FAILED, 0, (long) (channel.size() - channel.rank()) << Integer.SIZE | status);
    }

    private void say(long calls, long done, long failure) {
        ownCalls.set(JAVA_LONG, 0, calls);
        own.setAtIndex(JAVA_LONG, 0, done);
        own.setAtIndex(JAVA_LONG, 1, failure);
        channel.send(ownCalls, (channel.rank() + 1) % channel.size(), sending);
        channel.reduce(own, all, 2, Fold.MAX_OF_LONGS, reducing);
    }

    boolean previousEndedBefore(long calls) {
        return hasHeard() && previousCalls.get(JAVA_LONG, 0) < calls;
    }

    boolean previousFailed() {
        return hasHeard() && previousCalls.get(JAVA_LONG, 0) == FAILED;
    }

    /** No receive is posted before its message is there, so none is left over if the program finalises MPI itself. */
    private boolean hasHeard() {
        if (!heard && channel.hasMessageFrom(previousRank())) {
            channel.receive(previousCalls, previousRank(), receiving);
            heard = true;
        }
        return heard && channel.isDone(receiving);
    }

    /** Once this is true, nothing is under way on the channel, and the methods below have their answers. */
    boolean allHaveEnded() {
        return channel.isDone(reducing) && channel.isDone(sending) && hasHeard();
    }

    boolean allFailed() {
        return all.getAtIndex(JAVA_LONG, 0) == 0;
    }

    boolean thisFailedFirst() {
        return all.getAtIndex(JAVA_LONG, 1) == own.getAtIndex(JAVA_LONG, 1);
    }

    /** The exit status of the lowest rank that failed, or 0. */
    int status() {
        return (int) all.getAtIndex(JAVA_LONG, 1);
    }
}
