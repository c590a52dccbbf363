package dev.jceed.internal.bridge;

import dev.jceed.device.Device;
import dev.jceed.device.DeviceBuffer;
import dev.jceed.device.DeviceModule;
import dev.jceed.device.DeviceStream;
import dev.jceed.internal.gpu.GpuBackend;
import dev.jceed.internal.lifetime.Lifetime;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Creates the bridge's objects as children of a context. */
public final class BridgeDevice implements Device {
    private final GpuBackend backend;
    private final Lifetime context;
    private final AtomicLong created = new AtomicLong();

    public BridgeDevice(GpuBackend backend, Lifetime context) {
        this.backend = backend;
        this.context = context;
    }

    @Override
    public String name() {
        return backend.gpu.properties().name();
    }

    @Override
    public String architecture() {
        return backend.gpu.properties().architecture();
    }

    @Override
    public long totalMemory() {
        return backend.gpu.properties().memory();
    }

    @Override
    public long freeMemory() {
        return context.call(backend.gpu.driver()::freeMemory);
    }

    @Override
    public DeviceBuffer allocate(long bytes, Arena arena) {
        checkSize(bytes);
        return create(
                "buffer",
                arena,
                life -> new BridgeBuffer(backend, life, backend.gpu.allocate(bytes, life.scope()), bytes));
    }

    @Override
    public DeviceBuffer wrapBuffer(long address, long bytes, Arena arena) {
        checkSize(bytes);
        if (address == 0 && bytes > 0) {
            throw new IllegalArgumentException("cannot wrap " + bytes + " bytes at the null address");
        }
        return create("buffer", arena, life -> new BridgeBuffer(backend, life, address, bytes));
    }

    @Override
    public DeviceStream createStream(Arena arena) {
        return create("stream", arena, life -> new BridgeStream(backend, life, backend.gpu.createStream(life.scope())));
    }

    @Override
    public DeviceStream wrapStream(long handle, Arena arena) {
        return create("stream", arena, life -> new BridgeStream(backend, life, MemorySegment.ofAddress(handle)));
    }

    @Override
    public DeviceModule compile(String source, Arena arena) {
        return create(
                "module",
                arena,
                life -> new BridgeModule(
                        backend, life, backend.gpu.compile(source, life.scope()).module()));
    }

    @Override
    public DeviceModule load(Path file, Arena arena) {
        if (!Files.isRegularFile(file)) {
            throw new IllegalArgumentException("there is no file " + file + " to load");
        }
        return create("module", arena, life -> new BridgeModule(backend, life, backend.gpu.load(file, life.scope())));
    }

    private <T> T create(String kind, Arena arena, Function<Lifetime, T> builder) {
        return context.child("device " + kind + " #" + created.incrementAndGet(), arena, builder);
    }

    private static void checkSize(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("a buffer cannot have " + bytes + " bytes");
        }
    }

    @Override
    public String toString() {
        return name() + " (" + architecture() + ")";
    }
}
