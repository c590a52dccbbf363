package dev.jceed.internal.gpu;

import dev.jceed.internal.backend.Algebra;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;

/** Integers on a device, which are freed once the last kernel that reads them has run. */
final class GpuIndices implements Algebra.Indices {
    final long address;

    /** The ticket of the last queued work that reads them. */
    long lastUse;

    private final int count;

    GpuIndices(GpuBackend backend, int[] values, Scope scope) {
        backend.queue.checkUsable();
        count = values.length;
        address = backend.gpu.allocate((long) count * Integer.BYTES, scope);
        scope.onClose(() -> backend.queue.settle(lastUse));
        backend.transfers.upload(address, MemorySegment.ofArray(values));
    }

    @Override
    public int count() {
        return count;
    }
}
