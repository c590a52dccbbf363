package dev.jceed.internal.gpu;

import dev.jceed.internal.driver.Driver;
import dev.jceed.internal.driver.LaunchShape;
import dev.jceed.internal.gpu.source.DeviceCode;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Launches the fixed kernels that work on whole vectors. */
final class VectorKernels {
    private static final int THREADS = 256;
    private static final int ENTRIES_PER_THREAD = 4;
    private static final int MOST_BLOCKS = 1 << 20;

    private final Driver driver;
    private final WorkQueue queue;
    private final MemorySegment fill;
    private final Arguments arguments;

    VectorKernels(Gpu gpu, WorkQueue queue, Scope scope) {
        driver = gpu.driver();
        this.queue = queue;
        MemorySegment module =
                gpu.compile(gpu.inDialect(DeviceCode.VECTORS), scope).module();
        fill = driver.function(module, "jceed_fill");
        Arena arena = Arena.ofShared();
        scope.onClose(arena::close);
        arguments = Arguments.ofWords(arena, 3);
    }

    /** The grid for a vector of this length. */
    static LaunchShape shape(long length) {
        return LaunchShape.linear(
                Math.clamp(Math.ceilDiv(length, THREADS * ENTRIES_PER_THREAD), 1, MOST_BLOCKS), THREADS, 0);
    }

    void fill(GpuStorage vector, double value) {
        if (vector.length() > 0) {
            arguments.set(0, vector.address());
            arguments.set(1, vector.length());
            arguments.set(2, Double.doubleToRawLongBits(value));
            driver.launch(fill, vector.shape(), queue.stream(), arguments.pointers());
        }
    }
}
