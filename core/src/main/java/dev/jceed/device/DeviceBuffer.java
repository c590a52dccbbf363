package dev.jceed.device;

import dev.jceed.internal.bridge.BridgeBuffer;
import java.lang.foreign.MemorySegment;

/**
 * Device memory. Pass it to a {@link Kernel}, or lend it to a vector. Its copies wait for the kernels and the loans that
 * it has been given to, and have finished when they return.
 */
public sealed interface DeviceBuffer extends AutoCloseable permits BridgeBuffer {
    /** The size. */
    long bytes();

    /** The device address, for another library. Work queued through it is the caller's to wait for. */
    long address();

    /**
     * Copies a whole segment, on or off the heap, to the start of the buffer.
     *
     * @throws IllegalArgumentException if the segment is longer than the buffer
     */
    void copyFrom(MemorySegment source);

    /**
     * Fills a whole segment, on or off the heap, from the start of the buffer.
     *
     * @throws IllegalArgumentException if the segment is read-only or longer than the buffer
     */
    void copyTo(MemorySegment target);

    /** Waits for the work that uses the buffer, and frees it. Does nothing the second time. */
    @Override
    void close();
}
