package dev.jceed.device;

import dev.jceed.internal.bridge.BridgeModule;

/** Compiled kernels, loaded on a device. */
public sealed interface DeviceModule extends AutoCloseable permits BridgeModule {
    /**
     * Looks up an {@code extern "C"} kernel, which lives as long as the module.
     *
     * @throws DeviceException if the module has none of that name
     */
    Kernel kernel(String name);

    /** Waits for the module's launches, and unloads it. Does nothing the second time. */
    @Override
    void close();
}
