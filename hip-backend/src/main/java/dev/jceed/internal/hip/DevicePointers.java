package dev.jceed.internal.hip;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The segments for the device addresses of recent copies. HIP's bindings take a segment where CUDA's take a number, and
 * a new one for each copy of a loan would be garbage whenever the JVM fails to optimise it away.
 */
final class DevicePointers {
    private final MemorySegment[] recent = new MemorySegment[64];
    private int oldest;

    DevicePointers() {
        Arrays.fill(recent, MemorySegment.NULL);
    }

    MemorySegment at(long address) {
        for (MemorySegment pointer : recent) {
            if (pointer.address() == address) {
                return pointer;
            }
        }
        MemorySegment pointer = MemorySegment.ofAddress(address);
        recent[oldest] = pointer;
        oldest = (oldest + 1) % recent.length;
        return pointer;
    }
}
