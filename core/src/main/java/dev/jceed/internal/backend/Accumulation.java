package dev.jceed.internal.backend;

import dev.jceed.internal.plan.Slot;

/** Which outputs of an apply keep what they held. */
public enum Accumulation {
    NONE,
    ACTIVE,
    ALL;

    public boolean keeps(Slot slot) {
        return this == ALL || (this == ACTIVE && slot.active());
    }
}
