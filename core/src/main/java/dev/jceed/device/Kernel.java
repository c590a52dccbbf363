package dev.jceed.device;

import dev.jceed.internal.bridge.BridgeKernel;

/** One kernel of a {@link DeviceModule}. */
public sealed interface Kernel permits BridgeKernel {
    /**
     * Queues the kernel and returns. A grid with no blocks queues nothing.
     *
     * @param arguments one for each of the kernel's parameters, and of its type, which nothing can check: {@code
     *     Integer} for {@code int}, {@code Long} for {@code long long}, {@code Float}, {@code Double}, and {@link
     *     DeviceBuffer} for a pointer
     * @throws IllegalArgumentException for an argument of another type or another {@code Ceed}, or a block that is too
     *     large for the device
     */
    void launch(DeviceStream stream, Grid grid, Object... arguments);
}
