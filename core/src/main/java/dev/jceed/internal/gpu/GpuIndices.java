package dev.jceed.internal.gpu;

import dev.jceed.internal.backend.Algebra;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;

/** Integers on a device, which are freed once the last kernel that reads them has run. */
final class GpuIndices extends Algebra.Indices {
    final long address;

    GpuIndices(GpuBackend backend, int[] values, Scope scope) {
        super(values.length);
        backend.queue.checkUsable();
        address = backend.gpu.allocate((long) values.length * Integer.BYTES, scope);
        scope.onClose(() -> backend.queue.awaitBeforeRelease(lastUse()));
        backend.transfers.upload(address, MemorySegment.ofArray(values));
    }
}
