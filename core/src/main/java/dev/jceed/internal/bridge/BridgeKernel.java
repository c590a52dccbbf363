package dev.jceed.internal.bridge;

import dev.jceed.device.DeviceStream;
import dev.jceed.device.Grid;
import dev.jceed.device.Kernel;
import dev.jceed.internal.driver.DeviceProperties;
import dev.jceed.internal.driver.Driver;
import dev.jceed.internal.driver.LaunchShape;
import dev.jceed.internal.gpu.Arguments;
import dev.jceed.internal.gpu.GpuBackend;
import dev.jceed.internal.lifetime.Lifetime;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A user's kernel, which shares its module's lifetime. */
public final class BridgeKernel implements Kernel {
    private final Driver driver;
    private final Lifetime module;
    private final StreamUses moduleUses;
    private final String name;
    private final MemorySegment function;
    private int allowedSharedBytes;

    BridgeKernel(GpuBackend backend, Lifetime module, StreamUses moduleUses, String name, MemorySegment function) {
        driver = backend.gpu.driver();
        this.module = module;
        this.moduleUses = moduleUses;
        this.name = name;
        this.function = function;
    }

    @Override
    public void launch(DeviceStream stream, Grid grid, Object... arguments) {
        try (var _ = module.enter();
                Arena arena = Arena.ofConfined()) {
            BridgeStream queue = (BridgeStream) stream;
            MemorySegment handle = queue.usedBy(module);
            checkFits(grid);
            Arguments packed = Arguments.ofWords(arena, arguments.length);
            for (int i = 0; i < arguments.length; i++) {
                packed.set(i, word(i, arguments[i], queue));
            }
            if (grid.blocks().isEmpty()) {
                return;
            }
            if (grid.sharedBytes() > allowedSharedBytes) {
                driver.allowSharedMemory(function, grid.sharedBytes());
                allowedSharedBytes = grid.sharedBytes();
            }
            moduleUses.add(queue);
            driver.launch(function, shape(grid), handle, packed.pointers());
        }
    }

    private long word(int index, @Nullable Object argument, BridgeStream stream) {
        return switch (argument) {
            case Integer value -> value;
            case Long value -> value;
            case Float value -> Float.floatToRawIntBits(value);
            case Double value -> Double.doubleToRawLongBits(value);
            case BridgeBuffer buffer -> buffer.usedBy(module, stream);
            case null, default ->
                throw new IllegalArgumentException("argument " + index + " of " + this + " is "
                        + (argument == null
                                ? "null"
                                : "a " + argument.getClass().getSimpleName())
                        + "; pass an Integer, Long, Float, Double or DeviceBuffer");
        };
    }

    private void checkFits(Grid grid) {
        DeviceProperties device = driver.properties();
        Grid.Extent threads = grid.threads();
        if ((double) threads.x() * threads.y() * threads.z() > device.threadsPerBlock()) {
            throw new IllegalArgumentException("a block of " + threads.x() + " x " + threads.y() + " x " + threads.z()
                    + " threads is too large: " + device.name() + " allows " + device.threadsPerBlock());
        }
        if (grid.sharedBytes() > device.sharedPerBlock()) {
            throw new IllegalArgumentException("a block cannot have " + grid.sharedBytes() + " bytes of shared memory: "
                    + device.name() + " allows " + device.sharedPerBlock());
        }
    }

    private static LaunchShape shape(Grid grid) {
        Grid.Extent blocks = grid.blocks();
        Grid.Extent threads = grid.threads();
        return new LaunchShape(
                blocks.x(), blocks.y(), blocks.z(), threads.x(), threads.y(), threads.z(), grid.sharedBytes());
    }

    @Override
    public String toString() {
        return "kernel '" + name + "'";
    }
}
