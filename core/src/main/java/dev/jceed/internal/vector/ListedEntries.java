package dev.jceed.internal.vector;

import dev.jceed.internal.lifetime.Lifetime;
import dev.jceed.internal.loop.Ints;

/** Some distinct indices into vectors of one length, kept in the backend's memory. */
public record ListedEntries(Lifetime life, long length, Ints indices) {
    /** Throws unless this list is open and fits the vector. The caller holds the lock. */
    void checkFits(VectorState vector) {
        life.checkUsableBy(vector.life);
        if (vector.storage.length() != length) {
            throw new IllegalArgumentException(life + " does not fit " + vector);
        }
    }
}
