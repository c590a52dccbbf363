package dev.jceed.internal.gpu.source;

import dev.jceed.internal.driver.DeviceProperties;

/** An element does not fit the kernels of a tier. The message says what it needs, and what the device has. */
final class ElementTooLarge extends RuntimeException {
    private static final long serialVersionUID = 1L;

    ElementTooLarge(String message) {
        super(message, null, false, false);
    }

    static void checkShared(String unit, long bytes, DeviceProperties device) {
        if (bytes > device.sharedPerBlock()) {
            throw new ElementTooLarge(
                    unit + " needs " + bytes + " bytes of shared memory, and a block has " + device.sharedPerBlock());
        }
    }
}
