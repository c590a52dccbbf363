package dev.jceed.device;

import dev.jceed.internal.bridge.BridgeStream;

/** A queue whose work runs in order, and beside that of other streams. */
public sealed interface DeviceStream extends AutoCloseable permits BridgeStream {
    /** The vendor's {@code CUstream} or {@code hipStream_t}, for another library. */
    long handle();

    /** Waits for the stream's work. An interrupt does not cut the wait short. */
    void finish();

    /** Waits for the stream's work, and destroys it. Does nothing the second time. */
    @Override
    void close();
}
