package dev.jceed.internal.bridge;

import dev.jceed.device.DeviceStream;
import dev.jceed.internal.gpu.GpuBackend;
import dev.jceed.internal.gpu.GpuStorage;
import dev.jceed.internal.lifetime.Lifetime;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A stream of the bridge, created or wrapped. */
public final class BridgeStream extends BridgeObject implements DeviceStream, GpuStorage.OwnerStream {
    private final MemorySegment handle;

    BridgeStream(GpuBackend backend, Lifetime life, MemorySegment handle) {
        super(backend, life);
        this.handle = handle;
        life.scope().onClose(() -> backend.queue.leave(handle));
        life.scope().onClose(this::awaitBeforeRelease);
    }

    /** The handle, once the stream is known to be open and of the same context as {@code user}. */
    public MemorySegment usedBy(Lifetime user) {
        life.checkUsableBy(user);
        return handle;
    }

    @Override
    public @Nullable MemorySegment handleIfOpen() {
        return life.isClosed() ? null : handle;
    }

    void awaitIfOpen() {
        if (!life.isClosed()) {
            awaitBeforeRelease();
        }
    }

    private void awaitBeforeRelease() {
        if (!backend.queue.isLost()) {
            backend.queue.awaitOther(handle, life.toString());
        }
    }

    @Override
    public long handle() {
        return life.call(handle::address);
    }

    @Override
    public void finish() {
        life.run(() -> {
            life.checkNotRecording("waiting for");
            backend.queue.awaitOther(handle, life.toString());
        });
    }
}
