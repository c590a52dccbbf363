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
import java.util.Arrays;

/** Launches the fixed kernels of {@code vectors.cuh} and {@code solvers.cuh}. */
@SuppressWarnings("EnumOrdinal") // the device code numbers formulas and reductions alike
final class VectorKernels implements Algebra {
    private static final int THREADS = 256;
    private static final int ENTRIES_PER_THREAD = 4;
    private static final int MOST_BLOCKS = 1 << 20;
    private static final int MOST_PARTIAL_RESULTS = 1024;
    private static final int MOST_ARGUMENTS = 9;

    /** A row of a matrix gets a thread for about so many of its values, and at most 2^5 threads. */
    private static final int VALUES_PER_LANE = 3;

    private static final int MOST_LANES = 32;

    private final GpuBackend backend;
    private final Driver driver;
    private final WorkQueue queue;
    private final Submission submission;
    private final MemorySegment fill;
    private final MemorySegment set;
    private final MemorySegment reduce;
    private final MemorySegment axpyDot;
    private final MemorySegment advance;
    private final MemorySegment weighDifference;
    private final MemorySegment setListed;
    private final MemorySegment moveListed;
    private final MemorySegment multiply;
    private final MemorySegment partialResults;
    private final double[] partials = new double[MOST_PARTIAL_RESULTS];
    private final Arguments arguments;

    VectorKernels(GpuBackend backend, Scope scope) {
        this.backend = backend;
        Gpu gpu = backend.gpu;
        driver = gpu.driver();
        queue = backend.queue;
        submission = backend.submission;
        MemorySegment module =
                gpu.compile(gpu.inDialect(DeviceCode.VECTORS), scope).module();
        fill = driver.function(module, "jceed_fill");
        set = driver.function(module, "jceed_set");
        reduce = driver.function(module, "jceed_reduce");
        axpyDot = driver.function(module, "jceed_axpy_dot");
        advance = driver.function(module, "jceed_advance");
        weighDifference = driver.function(module, "jceed_weigh_difference");
        setListed = driver.function(module, "jceed_set_listed");
        moveListed = driver.function(module, "jceed_move_listed");
        multiply = driver.function(module, "jceed_multiply");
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
        return joinPartialResults(reduction, shape, x, y);
    }

    private double joinPartialResults(Reduction reduction, LaunchShape shape, Storage x, Storage y) {
        ((GpuStorage) x).awaitWriters();
        Failure failure = Failure.first(x.failure(), y.failure());
        if (failure != null) {
            throw failure.report();
        }
        // One copy, since reading a segment entry by entry is slow until the JIT has compiled it, and the device idles.
        MemorySegment.copy(partialResults, JAVA_DOUBLE, 0, partials, 0, shape.gridX());
        double result = 0;
        for (int block = 0; block < shape.gridX(); block++) {
            result = reduction == Reduction.LARGEST ? Math.max(result, partials[block]) : result + partials[block];
        }
        return result;
    }

    @Override
    public double axpyDot(Storage y, double a, Storage x, Storage z) {
        LaunchShape shape = shape(y.length(), MOST_PARTIAL_RESULTS);
        reads(y, x, z);
        submission.writes((GpuStorage) y, true);
        long results = partialResults.address();
        queue.await(submit(axpyDot, shape, results, address(y), address(x), address(z), y.length(), bits(a)));
        return joinPartialResults(Reduction.DOT, shape, y, z);
    }

    @Override
    public void advance(Storage y, double a, Storage p, double b, Storage z) {
        reads(y, p, z);
        submission.writes((GpuStorage) y, true);
        submission.writes((GpuStorage) p, true);
        submit(advance, shape(y.length()), address(y), address(p), address(z), y.length(), bits(a), bits(b));
    }

    @Override
    public void weighDifference(Storage y, double a, Storage w, Storage x, Storage z, double b) {
        reads(w, x, z);
        submission.writes((GpuStorage) y, b != 0);
        long length = y.length();
        submit(
                weighDifference,
                shape(length),
                address(y),
                address(w),
                address(x),
                address(z),
                length,
                bits(a),
                bits(b));
    }

    @Override
    public Indices indices(int[] values, Scope scope) {
        return new GpuIndices(backend, values, scope);
    }

    @Override
    public void setListed(Storage target, Indices places, Formula formula, Storage x, double a) {
        submitListed(setListed, target, true, places, x, formula.ordinal(), bits(a));
    }

    @Override
    public void gather(Storage target, Indices places, Storage x) {
        submitListed(moveListed, target, false, places, x, 1);
    }

    @Override
    public void scatter(Storage target, Indices places, Storage x) {
        submitListed(moveListed, target, true, places, x, 0);
    }

    private void submitListed(
            MemorySegment function, Storage target, boolean keeps, Indices places, Storage x, long... rest) {
        GpuIndices list = (GpuIndices) places;
        reads(x);
        submission.writes((GpuStorage) target, keeps);
        long[] words =
                Arrays.copyOf(new long[] {address(target), address(x), list.address, list.count()}, 4 + rest.length);
        System.arraycopy(rest, 0, words, 4, rest.length);
        // Scattered entries are bound by latency, so each gets a thread.
        list.lastUse = submit(function, shape((long) list.count() * ENTRIES_PER_THREAD), words);
    }

    @Override
    public void multiply(Rows rows, Storage values, Storage x, Storage y, boolean adds) {
        GpuIndices starts = (GpuIndices) rows.starts();
        GpuIndices columns = (GpuIndices) rows.columns();
        long count = y.length();
        int lanes = Math.clamp(values.length() / (VALUES_PER_LANE * Math.max(count, 1)), 1, MOST_LANES);
        int shift = Integer.numberOfTrailingZeros(Integer.highestOneBit(lanes));
        int blocks = (int) Math.max(1, Math.ceilDiv(count << shift, THREADS));
        reads(values, x);
        submission.writes((GpuStorage) y, adds);
        starts.lastUse = submit(
                multiply,
                LaunchShape.linear(blocks, THREADS, 0),
                address(y),
                address(x),
                address(values),
                starts.address,
                columns.address,
                count,
                shift,
                adds ? 1 : 0);
        columns.lastUse = starts.lastUse;
    }

    private void reads(Storage... vectors) {
        for (Storage vector : vectors) {
            submission.reads((GpuStorage) vector);
        }
    }

    private long submit(MemorySegment function, LaunchShape shape, long... words) {
        return submission.run("vector arithmetic", null, () -> launch(function, shape, words));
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
