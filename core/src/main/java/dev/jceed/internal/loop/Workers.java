package dev.jceed.internal.loop;

/** Threads among which a range of indices is divided. */
public interface Workers {
    /** This rank's share of the host's cores, through Java's common pool. Any number of callers may use it at once. */
    Workers COMMON = new PoolWorkers(0);

    /** Work on the indices from one up to another. */
    interface Stretch {
        void run(long from, long to);
    }

    /** Divides some indices, whose work touches so many entries in all, and returns when all are done. */
    void share(long count, long work, Stretch stretch);

    /** The same for a stretch that serves many loops. The class of {@code lambda} tells which one this is. */
    void share(long count, long work, Object lambda, Stretch stretch);
}
