package dev.jceed.internal.cpu;

import static dev.jceed.internal.cpu.HostStorage.memoryOf;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.jceed.internal.backend.Algebra;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;

/** Vector arithmetic on the CPU. It moves listed entries itself, and leaves the rest to the backend's loops. */
final class HostAlgebra extends Algebra {
    private static final class HostIndices extends Indices {
        final int[] values;

        HostIndices(int[] values) {
            super(values.length);
            this.values = values;
        }
    }

    private final VectorLoops loops;
    private double reduced;

    HostAlgebra(HostQueue queue, VectorLoops loops) {
        super(queue);
        this.loops = loops;
    }

    @Override
    public Indices indices(int[] values, Scope scope) {
        return new HostIndices(values);
    }

    @Override
    protected void launchSet(Storage target, Range range, Formula formula, Storage x, Storage y, double a, double b) {
        loops.set(memoryOf(target), range, formula, memoryOf(x), memoryOf(y), a, b);
    }

    @Override
    protected void launchReduce(Reduction reduction, Storage x, Storage y, double a) {
        reduced = loops.reduce(reduction, memoryOf(x), memoryOf(y), a);
    }

    @Override
    protected void launchAxpyDot(Storage y, double a, Storage x, Storage z) {
        reduced = loops.axpyDot(memoryOf(y), a, memoryOf(x), memoryOf(z));
    }

    @Override
    protected double reduced(Reduction reduction, long length) {
        return reduced;
    }

    @Override
    protected void launchAdvance(Storage y, double a, Storage p, double b, Storage z) {
        loops.advance(memoryOf(y), a, memoryOf(p), b, memoryOf(z));
    }

    @Override
    protected void launchWeighDifference(Storage y, double a, Storage w, Storage x, Storage z, double b) {
        loops.weighDifference(memoryOf(y), a, memoryOf(w), memoryOf(x), memoryOf(z), b);
    }

    @Override
    protected void launchSetListed(Storage target, Indices places, Formula formula, Storage x, double a) {
        MemorySegment out = memoryOf(target);
        MemorySegment in = memoryOf(x);
        for (int i : valuesOf(places)) {
            out.setAtIndex(JAVA_DOUBLE, i, formula == Formula.CONSTANT ? a : in.getAtIndex(JAVA_DOUBLE, i));
        }
    }

    @Override
    protected void launchMove(Storage target, Indices places, Storage x, boolean gathers) {
        MemorySegment out = memoryOf(target);
        MemorySegment in = memoryOf(x);
        int[] list = valuesOf(places);
        for (int n = 0; n < list.length; n++) {
            out.setAtIndex(JAVA_DOUBLE, gathers ? n : list[n], in.getAtIndex(JAVA_DOUBLE, gathers ? list[n] : n));
        }
    }

    @Override
    protected void launchMultiply(Rows rows, Storage values, Storage x, Storage y, boolean adds) {
        loops.multiply(
                valuesOf(rows.starts()), valuesOf(rows.columns()), memoryOf(values), memoryOf(x), memoryOf(y), adds);
    }

    private static int[] valuesOf(Indices indices) {
        return ((HostIndices) indices).values;
    }
}
