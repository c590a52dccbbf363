package dev.jceed.internal.gpu;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.jceed.internal.backend.Algebra;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.driver.Driver;
import dev.jceed.internal.driver.LaunchShape;
import dev.jceed.internal.gpu.source.DeviceCode;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Launches the fixed kernels of {@code vectors.cuh}, which work on whole vectors. */
@SuppressWarnings("EnumOrdinal") // the device code numbers formulas and reductions alike
final class VectorKernels implements Algebra {
    private static final int THREADS = 256;
    private static final int ENTRIES_PER_THREAD = 4;
    private static final int MOST_BLOCKS = 1 << 20;
    private static final int MOST_PARTIAL_RESULTS = 1024;
    private static final int MOST_ARGUMENTS = 9;

    private final Driver driver;
    private final WorkQueue queue;
    private final Submission submission;
    private final MemorySegment fill;
    private final MemorySegment set;
    private final MemorySegment reduce;
    private final MemorySegment partialResults;
    private final Arguments arguments;

    VectorKernels(Gpu gpu, WorkQueue queue, Submission submission, Scope scope) {
        driver = gpu.driver();
        this.queue = queue;
        this.submission = submission;
        MemorySegment module =
                gpu.compile(gpu.inDialect(DeviceCode.VECTORS), scope).module();
        fill = driver.function(module, "jceed_fill");
        set = driver.function(module, "jceed_set");
        reduce = driver.function(module, "jceed_reduce");
        partialResults = gpu.allocatePinned((long) MOST_PARTIAL_RESULTS * Double.BYTES, scope);
        Arena arena = Arena.ofShared();
        scope.onClose(arena::close);
        arguments = Arguments.ofWords(arena, MOST_ARGUMENTS);
    }

    /** The grid for so many entries. */
    static LaunchShape shape(long entries) {
        return shape(entries, MOST_BLOCKS);
    }

    private static LaunchShape shape(long entries, int mostBlocks) {
        int blocks = Math.clamp(Math.ceilDiv(entries, THREADS * ENTRIES_PER_THREAD), 1, mostBlocks);
        return LaunchShape.linear(blocks, THREADS, 0);
    }

    /** Puts a fill on the queue's stream, as a part of some submission. */
    void fill(GpuStorage vector, double value) {
        if (vector.length() > 0) {
            arguments.set(0, vector.address());
            arguments.set(1, vector.length());
            arguments.set(2, bits(value));
            driver.launch(fill, vector.shape(), queue.stream(), arguments.pointers());
        }
    }

    @Override
    public void set(Storage target, Range range, Formula formula, Storage x, Storage y, double a, double b) {
        if (formula != Formula.CONSTANT) {
            submission.reads((GpuStorage) x);
            submission.reads((GpuStorage) y);
        }
        submission.writes((GpuStorage) target, range.count() < target.length());
        submission.run(
                "vector arithmetic",
                null,
                () -> launch(
                        set,
                        shape(range.count()),
                        address(target),
                        address(x),
                        address(y),
                        range.start(),
                        range.step(),
                        range.count(),
                        formula.ordinal(),
                        bits(a),
                        bits(b)));
    }

    @Override
    public double reduce(Reduction reduction, Storage x, Storage y, double a) {
        LaunchShape shape = shape(x.length(), MOST_PARTIAL_RESULTS);
        submission.reads((GpuStorage) x);
        submission.reads((GpuStorage) y);
        queue.await(submission.run(
                "a norm or a dot product",
                null,
                () -> launch(
                        reduce,
                        shape,
                        partialResults.address(),
                        address(x),
                        address(y),
                        x.length(),
                        reduction.ordinal(),
                        bits(a))));
        ((GpuStorage) x).awaitWriters();
        Failure failure = Failure.first(x.failure(), y.failure());
        if (failure != null) {
            throw failure.report();
        }
        double result = 0;
        for (int block = 0; block < shape.gridX(); block++) {
            double partial = partialResults.getAtIndex(JAVA_DOUBLE, block);
            result = reduction == Reduction.LARGEST ? Math.max(result, partial) : result + partial;
        }
        return result;
    }

    private void launch(MemorySegment function, LaunchShape shape, long... words) {
        for (int i = 0; i < words.length; i++) {
            arguments.set(i, words[i]);
        }
        driver.launch(function, shape, queue.stream(), arguments.pointers());
    }

    private static long address(Storage vector) {
        return ((GpuStorage) vector).address();
    }

    private static long bits(double value) {
        return Double.doubleToRawLongBits(value);
    }
}
