package dev.jceed.internal.cpu;

import static dev.jceed.internal.cpu.HostStorage.memoryOf;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.jceed.internal.backend.Algebra;
import dev.jceed.internal.backend.CommandQueue;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;

/** Vector arithmetic on the CPU. It moves listed entries itself, and leaves the other loops to each backend. */
public abstract class HostAlgebra extends Algebra {
    private static final class HostIndices extends Indices {
        final int[] values;

        HostIndices(int[] values) {
            super(values.length);
            this.values = values;
        }
    }

    /** Where a reduction leaves its result. */
    protected double reduced;

    protected HostAlgebra(CommandQueue queue) {
        super(queue);
    }

    @Override
    public Indices indices(int[] values, Scope scope) {
        return new HostIndices(values);
    }

    @Override
    protected double reduced(Reduction reduction, long length) {
        return reduced;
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

    protected static int[] valuesOf(Indices indices) {
        return ((HostIndices) indices).values;
    }
}
