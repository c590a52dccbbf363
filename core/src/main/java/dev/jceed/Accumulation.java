package dev.jceed;

import dev.jceed.internal.plan.Slot;

/** Which outputs of an apply keep what they held. */
enum Accumulation {
    NONE,
    ACTIVE,
    ALL;

    boolean keeps(Slot slot) {
        return this == ALL || (this == ACTIVE && slot.active());
    }
}
