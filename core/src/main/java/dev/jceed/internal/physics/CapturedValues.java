package dev.jceed.internal.physics;

import java.util.List;

/**
 * The mutable fields and array elements that one translation read, with their values at that time.
 *
 * @param since when it was read, to follow "has changed since" in a message
 * @param cure a sentence on what to do about a change
 */
record CapturedValues(List<Snapshot> snapshots, String since, String cure) {
    /** Throws if a value has changed, and else allocates nothing. */
    void check(String physics) {
        for (int i = 0; i < snapshots.size(); i++) {
            String change = snapshots.get(i).change();
            if (change != null) {
                throw new IllegalStateException(
                        "QFunction '" + physics + "': " + change + " since " + since + ". " + cure);
            }
        }
    }
}
