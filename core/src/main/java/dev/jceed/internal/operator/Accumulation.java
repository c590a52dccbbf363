package dev.jceed.internal.operator;

import dev.jceed.internal.plan.Slot;

/** Which outputs an apply sums into. It overwrites the others. */
public enum Accumulation {
    NONE,
    ACTIVE,
    ALL;

    boolean keeps(Slot slot) {
        return this == ALL || (this == ACTIVE && slot.active());
    }
}
