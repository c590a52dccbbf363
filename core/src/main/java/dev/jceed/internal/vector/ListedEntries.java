package dev.jceed.internal.vector;

import dev.jceed.internal.backend.Algebra;
import dev.jceed.internal.lifetime.Lifetime;

/** Some distinct indices into vectors of one length, kept in the backend's memory. */
public record ListedEntries(Lifetime life, long length, Algebra.Indices indices) {
    /** The indices, if this list is open and fits the vector. The caller holds the lock. */
    Algebra.Indices indicesIn(VectorState vector) {
        life.checkUsableBy(vector.life);
        if (vector.storage.length() != length) {
            throw new IllegalArgumentException(life + " does not fit " + vector);
        }
        return indices;
    }
}
