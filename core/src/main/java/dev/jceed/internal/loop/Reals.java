package dev.jceed.internal.loop;

/** Where a reduction or a segmented sum leaves its results. */
public sealed interface Reals permits Doubles, Entries {
    /** Overwrites an entry on the host, or adds to it. */
    void put(long i, double value, boolean adds);
}
