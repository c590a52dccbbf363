package dev.jceed.internal.fem.ranks;

import dev.jceed.internal.lifetime.Entered;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Counts a rank's calls of its communicator, which are the same on all ranks of a sound run. It lets one thread into
 * MPI at a time, since the process can end on any thread. Only a thread that has entered may use the counts.
 */
final class CallCounter {
    private final ReentrantLock lock = new ReentrantLock();
    private final Entered entered = this::exit;
    private long begun;
    private long completed;
    private volatile boolean closed;

    Entered enter() {
        lock.lock();
        if (closed) {
            exit();
            throw new IllegalStateException("The run over the ranks has ended");
        }
        return entered;
    }

    /** Enters even when closed. Returns false if another thread stays inside for a second. */
    boolean enterToEnd() {
        try {
            return lock.tryLock() || lock.tryLock(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    void exit() {
        lock.unlock();
    }

    void begin() {
        begun++;
    }

    /** A call that threw never completes. */
    void complete() {
        completed++;
    }

    long count() {
        return begun;
    }

    boolean areComplete() {
        return completed == begun;
    }

    void close() {
        closed = true;
    }

    boolean isClosed() {
        return closed;
    }
}
