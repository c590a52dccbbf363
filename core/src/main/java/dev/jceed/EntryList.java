package dev.jceed;

import dev.jceed.internal.vector.ListedEntries;

/**
 * Some places in vectors of one length, such as those with Dirichlet values, kept where the vectors are. It comes from
 * {@link Ceed#entries}, and serves {@link CeedVector#fill(double, EntryList)}, {@link CeedVector#copyFrom(CeedVector, EntryList)},
 * {@link CeedVector#gather} and {@link CeedVector#scatter}.
 */
public final class EntryList implements AutoCloseable {
    final ListedEntries listed;

    EntryList(ListedEntries listed) {
        this.listed = listed;
    }

    /** The number of distinct places. */
    public int size() {
        return listed.indices().length();
    }

    /** Waits for the queued work that uses the list, and frees it. */
    @Override
    public void close() {
        listed.life().close();
    }

    @Override
    public String toString() {
        return listed.life().toString();
    }
}
