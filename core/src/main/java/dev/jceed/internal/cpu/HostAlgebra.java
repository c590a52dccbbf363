package dev.jceed.internal.cpu;

import static dev.jceed.internal.cpu.HostStorage.memoryOf;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.jceed.internal.backend.Algebra;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.lifetime.Pin;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Vector arithmetic on the CPU: it holds lent memory, moves listed entries, and passes failures on. */
final class HostAlgebra implements Algebra {
    @SuppressWarnings("ArrayRecordComponent") // never compared, and never changed
    private record HostIndices(int[] values) implements Indices {
        @Override
        public int count() {
            return values.length;
        }
    }

    private final VectorLoops loops;
    private final Pin pin = new Pin();

    HostAlgebra(VectorLoops loops) {
        this.loops = loops;
    }

    @Override
    public void set(Storage target, Range range, Formula formula, Storage x, Storage y, double a, double b) {
        HostStorage.pinLoans(pin, target, x, y);
        pin.run(() -> loops.set(memoryOf(target), range, formula, memoryOf(x), memoryOf(y), a, b));
        Failure inherited = formula == Formula.CONSTANT ? null : failureOf(x, y);
        target.markWritten(range.count() < target.length() ? Failure.first(inherited, target.failure()) : inherited);
    }

    @Override
    public double reduce(Reduction reduction, Storage x, Storage y, double a) {
        Failure failure = failureOf(x, y);
        if (failure != null) {
            throw failure.report();
        }
        double[] result = {0};
        HostStorage.pinLoans(pin, x, y);
        pin.run(() -> result[0] = loops.reduce(reduction, memoryOf(x), memoryOf(y), a));
        return result[0];
    }

    @Override
    public double axpyDot(Storage y, double a, Storage x, Storage z) {
        double[] result = {0};
        HostStorage.pinLoans(pin, y, x, z);
        pin.run(() -> result[0] = loops.axpyDot(memoryOf(y), a, memoryOf(x), memoryOf(z)));
        y.markWritten(failureOf(y, x, z));
        y.awaitValues();
        return result[0];
    }

    @Override
    public void advance(Storage y, double a, Storage p, double b, Storage z) {
        HostStorage.pinLoans(pin, y, p, z);
        pin.run(() -> loops.advance(memoryOf(y), a, memoryOf(p), b, memoryOf(z)));
        y.markWritten(failureOf(y, p, z));
        p.markWritten(y.failure());
    }

    @Override
    public void weighDifference(Storage y, double a, Storage w, Storage x, Storage z, double b) {
        HostStorage.pinLoans(pin, y, w, x, z);
        pin.run(() -> loops.weighDifference(memoryOf(y), a, memoryOf(w), memoryOf(x), memoryOf(z), b));
        y.markWritten(b == 0 ? failureOf(w, x, z) : failureOf(w, x, z, y));
    }

    @Override
    public Indices indices(int[] values, Scope scope) {
        return new HostIndices(values);
    }

    @Override
    public void setListed(Storage target, Indices places, Formula formula, Storage x, double a) {
        HostStorage.pinLoans(pin, target, x);
        pin.run(() -> {
            MemorySegment out = memoryOf(target);
            MemorySegment in = memoryOf(x);
            for (int i : valuesOf(places)) {
                out.setAtIndex(JAVA_DOUBLE, i, formula == Formula.CONSTANT ? a : in.getAtIndex(JAVA_DOUBLE, i));
            }
        });
        target.markWritten(failureOf(x, target));
    }

    @Override
    public void gather(Storage target, Indices places, Storage x) {
        move(target, places, x, true);
        target.markWritten(x.failure());
    }

    @Override
    public void scatter(Storage target, Indices places, Storage x) {
        move(target, places, x, false);
        target.markWritten(failureOf(x, target));
    }

    private void move(Storage target, Indices places, Storage x, boolean gathers) {
        HostStorage.pinLoans(pin, target, x);
        pin.run(() -> {
            MemorySegment out = memoryOf(target);
            MemorySegment in = memoryOf(x);
            int[] list = valuesOf(places);
            for (int n = 0; n < list.length; n++) {
                out.setAtIndex(JAVA_DOUBLE, gathers ? n : list[n], in.getAtIndex(JAVA_DOUBLE, gathers ? list[n] : n));
            }
        });
    }

    @Override
    public void multiply(Rows rows, Storage values, Storage x, Storage y, boolean adds) {
        HostStorage.pinLoans(pin, values, x, y);
        pin.run(() -> loops.multiply(
                valuesOf(rows.starts()), valuesOf(rows.columns()), memoryOf(values), memoryOf(x), memoryOf(y), adds));
        y.markWritten(adds ? failureOf(values, x, y) : failureOf(values, x));
    }

    private static int[] valuesOf(Indices indices) {
        return ((HostIndices) indices).values();
    }

    private static @Nullable Failure failureOf(Storage... vectors) {
        Failure first = null;
        for (Storage vector : vectors) {
            first = Failure.first(first, vector.failure());
        }
        return first;
    }
}
