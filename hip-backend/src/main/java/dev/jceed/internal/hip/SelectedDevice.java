package dev.jceed.internal.hip;

import static dev.jceed.internal.bindings.hip.hip_h.hipGetDevice;
import static dev.jceed.internal.bindings.hip.hip_h.hipSetDevice;
import static dev.jceed.internal.hip.HipErrors.HIP;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.jceed.internal.vendor.CurrentDevice;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Selects a device by its ordinal. A thread that has selected none has device 0. */
final class SelectedDevice implements CurrentDevice {
    private final MemorySegment slot = Arena.ofAuto().allocate(JAVA_INT);
    private final int ordinal;
    private int previous;

    SelectedDevice(int ordinal) {
        this.ordinal = ordinal;
    }

    @Override
    public void enter() {
        HIP.check("hipGetDevice", hipGetDevice(slot));
        previous = slot.get(JAVA_INT, 0);
        if (previous != ordinal) {
            HIP.check("hipSetDevice", hipSetDevice(ordinal));
        }
    }

    @Override
    public void leave() {
        if (previous != ordinal) {
            HIP.check("hipSetDevice", hipSetDevice(previous));
        }
    }
}
