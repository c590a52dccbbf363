package dev.jceed;

import dev.jceed.internal.backend.Algebra;
import dev.jceed.internal.lifetime.Lifetime;

/**
 * Some places in vectors of one length, such as those with Dirichlet values, kept where the vectors are. It comes from
 * {@link Ceed#entries}, and serves {@link CeedVector#fill(double, EntryList)}, {@link CeedVector#copyFrom(CeedVector, EntryList)},
 * {@link CeedVector#gather} and {@link CeedVector#scatter}.
 */
public final class EntryList implements AutoCloseable {
    private final Lifetime life;
    private final long length;
    private final Algebra.Indices places;

    EntryList(Lifetime life, long length, Algebra.Indices places) {
        this.life = life;
        this.length = length;
        this.places = places;
    }

    /** The number of distinct places. */
    public int size() {
        return places.count();
    }

    /** Under the lock: the places, if they are open and fit the vector. */
    Algebra.Indices placesIn(VectorState vector) {
        life.checkUsableBy(vector.life);
        if (vector.storage.length() != length) {
            throw new IllegalArgumentException(life + " does not fit " + vector.life);
        }
        return places;
    }

    /** Waits for the queued work that uses the list, and frees it. */
    @Override
    public void close() {
        life.close();
    }

    @Override
    public String toString() {
        return life.toString();
    }
}
