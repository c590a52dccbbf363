package dev.jceed.internal.gpu;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.driver.Driver;
import dev.jceed.internal.lifetime.Pin;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/**
 * Copies between host and device. They have a stream of their own, so that they wait for no unrelated work, and each
 * has finished when it returns.
 */
public final class Transfers {
    /** The heap can move, so its arrays pass through off-heap memory in pieces that stay in the cache. */
    private static final long PIECE = 2 << 20;

    private final Driver driver;
    private final GpuQueue queue;
    private final MemorySegment stream;
    private final Pin pin = new Pin();

    // Kept in fields, so that a copy of lent memory allocates nothing.
    private final Consumer<MemorySegment> task = this::copy;
    private long device;
    private boolean toDevice;

    Transfers(Gpu gpu, GpuQueue queue, Scope scope) {
        driver = gpu.driver();
        this.queue = queue;
        stream = gpu.createStream(scope);
    }

    public void upload(long target, MemorySegment source) {
        transfer(target, source, true);
    }

    public void download(MemorySegment target, long source) {
        transfer(source, target, false);
    }

    private void transfer(long address, MemorySegment segment, boolean upload) {
        long bytes = segment.byteSize();
        if (bytes == 0) {
            return;
        }
        queue.checkUsable();
        if (segment.isNative()) {
            transferOffHeap(address, segment, upload);
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment staging = arena.allocate(Math.min(PIECE, bytes));
            for (long done = 0; done < bytes; done += PIECE) {
                MemorySegment piece = staging.asSlice(0, Math.min(PIECE, bytes - done));
                if (upload) {
                    MemorySegment.copy(segment, done, piece, 0, piece.byteSize());
                }
                transferOffHeap(address + done, piece, upload);
                if (!upload) {
                    MemorySegment.copy(piece, 0, segment, done, piece.byteSize());
                }
            }
        }
    }

    private void transferOffHeap(long address, MemorySegment segment, boolean upload) {
        device = address;
        toDevice = upload;
        pin.add(segment);
        pin.run(task, segment);
    }

    private void copy(MemorySegment host) {
        String label = toDevice ? "a copy to the device" : "a copy from the device";
        try {
            if (toDevice) {
                driver.upload(device, host, stream);
            } else {
                driver.download(host, device, stream);
            }
        } catch (DeviceException e) {
            // The copy may be queued all the same, and the host memory may go as soon as this returns.
            throw queue.recoverOther(stream, label, e);
        }
        queue.awaitOther(stream, label);
    }
}
