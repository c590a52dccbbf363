package dev.jceed.internal.fem.ranks;

import java.util.concurrent.locks.LockSupport;

/**
 * The pauses between the polls of one wait. MPI's own waits spin, which starves the rank that is waited for when ranks
 * outnumber cores. A yield costs a rank with a core of its own next to nothing, and a sleep at least 50 microseconds.
 */
final class Backoff {
    private static final int SPINS = 16;
    private static final long YIELD_NANOS = 5_000_000;
    private static final long LONGEST_SLEEP_NANOS = 1_000_000;

    /** A sleep is so small a part of the time waited already that it delays little. */
    private static final int SLEEPS_PER_WAIT = 100;

    private int polls;
    private long since;

    /** Returns whether the wait has grown so long that the rank should look for a cause. */
    @SuppressWarnings("ThreadPriorityCheck") // only speed depends on the scheduler
    boolean pause() {
        if (polls < SPINS) {
            if (++polls == SPINS) {
                since = System.nanoTime();
            }
            Thread.onSpinWait();
            return false;
        }
        long waited = System.nanoTime() - since;
        if (waited < YIELD_NANOS) {
            Thread.yield();
            return false;
        }
        LockSupport.parkNanos(Math.min(waited / SLEEPS_PER_WAIT, LONGEST_SLEEP_NANOS));
        return true;
    }
}
