package dev.jceed.internal.bridge;

import dev.jceed.device.DeviceException;
import dev.jceed.device.DeviceModule;
import dev.jceed.device.Kernel;
import dev.jceed.internal.gpu.GpuBackend;
import dev.jceed.internal.lifetime.Lifetime;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/** A module of the bridge. */
public final class BridgeModule extends BridgeObject implements DeviceModule {
    private final MemorySegment handle;
    private final StreamUses uses = new StreamUses();
    private final Map<String, Kernel> kernels = new HashMap<>();

    BridgeModule(GpuBackend backend, Lifetime life, MemorySegment handle) {
        super(backend, life);
        this.handle = handle;
        life.scope().onClose(uses::await);
    }

    @Override
    public Kernel kernel(String name) {
        return life.call(() -> kernels.computeIfAbsent(name, this::lookUp));
    }

    private Kernel lookUp(String name) {
        try {
            return new BridgeKernel(
                    backend, life, uses, name, backend.gpu.driver().function(handle, name));
        } catch (DeviceException e) {
            throw new DeviceException(
                    "cannot find the kernel '" + name + "' in " + life + "; is it extern \"C\"? " + e.getMessage(), e);
        }
    }
}
