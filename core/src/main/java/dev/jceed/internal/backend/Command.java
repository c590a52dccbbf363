package dev.jceed.internal.backend;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One piece of work for a {@link CommandQueue}. It is immutable, and may be submitted any number of times.
 *
 * @param label how error messages name the work
 * @param reads the vectors from whose earlier values the outputs are computed
 * @param overwrites the outputs that lose their earlier values, and with them any failure
 * @param updates the outputs that are added to or written in part, and so keep any failure
 * @param resources everything that the launches use, the vectors included
 * @param physics null if the work has no physics that can fail
 * @param launches computes the outputs, or on a GPU puts the kernels that do so on the queue's stream. It looks up the
 *     vectors' addresses each time, since a loan changes them.
 */
public record Command(
        String label,
        List<Storage> reads,
        List<Storage> overwrites,
        List<Storage> updates,
        List<QueueResource> resources,
        @Nullable FaultSource physics,
        Runnable launches) {

    /** Whether its kernels need a word of memory for a fault code. */
    public boolean storesFaults() {
        return physics != null && !physics.codes.isEmpty();
    }

    /** Collects a command's reads and writes, in the order in which its launches make them. */
    public static final class Builder {
        private final List<Storage> reads = new ArrayList<>();
        private final List<Storage> overwrites = new ArrayList<>();
        private final List<Storage> updates = new ArrayList<>();
        private final List<QueueResource> resources = new ArrayList<>();

        /** A vector that is written several times is listed that often. */
        private final List<Storage> writes = new ArrayList<>();

        /** A vector that the command has already overwritten is no input, so its earlier failure is not passed on. */
        public Builder reads(Storage vector) {
            if (!overwrites.contains(vector)) {
                reads.add(vector);
            }
            return uses(vector);
        }

        /** The first write to a vector decides whether it keeps its earlier values. */
        public Builder writes(Storage vector, boolean keeps) {
            if (!writes.contains(vector)) {
                (keeps ? updates : overwrites).add(vector);
            }
            writes.add(vector);
            return uses(vector);
        }

        public Builder uses(QueueResource used) {
            resources.add(used);
            return this;
        }

        public boolean hasOneWriter(Storage vector) {
            return Collections.frequency(writes, vector) == 1;
        }

        public Command build(String label, @Nullable FaultSource physics, Runnable launches) {
            return new Command(
                    label,
                    List.copyOf(reads),
                    List.copyOf(overwrites),
                    List.copyOf(updates),
                    List.copyOf(resources),
                    physics,
                    launches);
        }
    }
}
