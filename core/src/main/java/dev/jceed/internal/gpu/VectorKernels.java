package dev.jceed.internal.gpu;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.jceed.internal.backend.Algebra;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.driver.Driver;
import dev.jceed.internal.driver.LaunchShape;
import dev.jceed.internal.gpu.source.DeviceCode;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Launches the fixed kernels of {@code vectors.cuh} and {@code solvers.cuh}. */
@SuppressWarnings("EnumOrdinal") // the device code numbers formulas and reductions alike
final class VectorKernels extends Algebra {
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
        super(backend.queue);
        this.backend = backend;
        Gpu gpu = backend.gpu;
        driver = gpu.driver();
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

    /** Latency limits the access to scattered entries, so each gets a thread. */
    private static LaunchShape shape(Indices places) {
        return shape((long) places.count() * ENTRIES_PER_THREAD);
    }

    private static LaunchShape shape(long entries, int mostBlocks) {
        int blocks = Math.clamp(Math.ceilDiv(entries, THREADS * ENTRIES_PER_THREAD), 1, mostBlocks);
        return LaunchShape.linear(blocks, THREADS, 0);
    }

    @Override
    public Indices indices(int[] values, Scope scope) {
        return new GpuIndices(backend, values, scope);
    }

    /** Applies zero their outputs with this, so it allocates nothing. */
    void launchFill(GpuStorage vector, double value) {
        if (vector.length() > 0) {
            arguments.set(0, vector.address());
            arguments.set(1, vector.length());
            arguments.set(2, bits(value));
            driver.launch(fill, vector.shape(), backend.queue.stream(), arguments.pointers());
        }
    }

    @Override
    protected void launchSet(Storage target, Range range, Formula formula, Storage x, Storage y, double a, double b) {
        if (formula == Formula.CONSTANT && range.count() == target.length()) {
            launchFill((GpuStorage) target, a);
            return;
        }
        launch(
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
                bits(b));
    }

    @Override
    protected void launchReduce(Reduction reduction, Storage x, Storage y, double a) {
        LaunchShape shape = shape(x.length(), MOST_PARTIAL_RESULTS);
        long results = partialResults.address();
        launch(reduce, shape, results, address(x), address(y), x.length(), reduction.ordinal(), bits(a));
    }

    @Override
    protected void launchAxpyDot(Storage y, double a, Storage x, Storage z) {
        LaunchShape shape = shape(y.length(), MOST_PARTIAL_RESULTS);
        launch(axpyDot, shape, partialResults.address(), address(y), address(x), address(z), y.length(), bits(a));
    }

    @Override
    protected double reduced(Reduction reduction, long length) {
        int blocks = shape(length, MOST_PARTIAL_RESULTS).gridX();
        // One copy, since reading a segment entry by entry is slow until the JIT has compiled it, and the device idles.
        MemorySegment.copy(partialResults, JAVA_DOUBLE, 0, partials, 0, blocks);
        double result = 0;
        for (int block = 0; block < blocks; block++) {
            result = reduction == Reduction.LARGEST ? Math.max(result, partials[block]) : result + partials[block];
        }
        return result;
    }

    @Override
    protected void launchAdvance(Storage y, double a, Storage p, double b, Storage z) {
        launch(advance, shape(y.length()), address(y), address(p), address(z), y.length(), bits(a), bits(b));
    }

    @Override
    protected void launchWeighDifference(Storage y, double a, Storage w, Storage x, Storage z, double b) {
        long n = y.length();
        launch(weighDifference, shape(n), address(y), address(w), address(x), address(z), n, bits(a), bits(b));
    }

    @Override
    protected void launchSetListed(Storage target, Indices places, Formula formula, Storage x, double a) {
        long y = address(target);
        launch(setListed, shape(places), y, address(x), address(places), places.count(), formula.ordinal(), bits(a));
    }

    @Override
    protected void launchMove(Storage target, Indices places, Storage x, boolean gathers) {
        long y = address(target);
        launch(moveListed, shape(places), y, address(x), address(places), places.count(), gathers ? 1 : 0);
    }

    @Override
    protected void launchMultiply(Rows rows, Storage values, Storage x, Storage y, boolean adds) {
        long starts = address(rows.starts());
        long columns = address(rows.columns());
        long count = y.length();
        int lanes = Math.clamp(values.length() / (VALUES_PER_LANE * Math.max(count, 1)), 1, MOST_LANES);
        int shift = Integer.numberOfTrailingZeros(Integer.highestOneBit(lanes));
        int blocks = (int) Math.max(1, Math.ceilDiv(count << shift, THREADS));
        LaunchShape shape = LaunchShape.linear(blocks, THREADS, 0);
        launch(multiply, shape, address(y), address(x), address(values), starts, columns, count, shift, adds ? 1 : 0);
    }

    private void launch(MemorySegment function, LaunchShape shape, long... words) {
        for (int i = 0; i < words.length; i++) {
            arguments.set(i, words[i]);
        }
        driver.launch(function, shape, backend.queue.stream(), arguments.pointers());
    }

    private static long address(Indices indices) {
        return ((GpuIndices) indices).address;
    }

    private static long address(Storage vector) {
        return ((GpuStorage) vector).address();
    }

    private static long bits(double value) {
        return Double.doubleToRawLongBits(value);
    }
}
