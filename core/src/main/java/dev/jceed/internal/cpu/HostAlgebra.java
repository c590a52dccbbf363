package dev.jceed.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.jceed.internal.backend.Algebra;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.lifetime.Pin;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Vector arithmetic as plain loops. */
final class HostAlgebra implements Algebra {
    /** Sums are split in halves down to this many entries, so that their error grows slowly with the length. */
    private static final int RUN = 256;

    @SuppressWarnings("ArrayRecordComponent") // never compared, and never changed
    private record HostIndices(int[] values) implements Indices {
        @Override
        public int count() {
            return values.length;
        }
    }

    private final Pin pin = new Pin();

    @Override
    public void set(Storage target, Range range, Formula formula, Storage x, Storage y, double a, double b) {
        HostStorage.pinLoans(pin, target, x, y);
        pin.run(() -> {
            MemorySegment out = HostStorage.memoryOf(target);
            MemorySegment left = HostStorage.memoryOf(x);
            MemorySegment right = HostStorage.memoryOf(y);
            for (long n = 0, i = range.start(); n < range.count(); n++, i += range.step()) {
                double value =
                        evaluate(formula, left.getAtIndex(JAVA_DOUBLE, i), right.getAtIndex(JAVA_DOUBLE, i), a, b);
                out.setAtIndex(JAVA_DOUBLE, i, value);
            }
            Failure inherited = formula == Formula.CONSTANT ? null : Failure.first(x.failure(), y.failure());
            target.markWritten(
                    range.count() < target.length() ? Failure.first(inherited, target.failure()) : inherited);
        });
    }

    private static double evaluate(Formula formula, double x, double y, double a, double b) {
        return switch (formula) {
            case CONSTANT -> a;
            case COPY -> x;
            case SCALE -> a * x;
            case RECIPROCAL -> Math.abs(x) <= a ? x : 1 / x;
            case FILTER -> Math.abs(x) <= a ? 0 : x;
            case COMBINE -> a * x + b * y;
            case PRODUCT -> x * y;
        };
    }

    @Override
    public double reduce(Reduction reduction, Storage x, Storage y, double a) {
        Failure failure = Failure.first(x.failure(), y.failure());
        if (failure != null) {
            throw failure.report();
        }
        double[] result = {0};
        HostStorage.pinLoans(pin, x, y);
        pin.run(() ->
                result[0] = reduce(reduction, HostStorage.memoryOf(x), HostStorage.memoryOf(y), a, 0, x.length()));
        return result[0];
    }

    private static double reduce(Reduction reduction, MemorySegment x, MemorySegment y, double a, long from, long to) {
        if (to - from > RUN) {
            long middle = (from + to) / 2;
            return join(reduction, reduce(reduction, x, y, a, from, middle), reduce(reduction, x, y, a, middle, to));
        }
        double result = 0;
        for (long i = from; i < to; i++) {
            double entry = x.getAtIndex(JAVA_DOUBLE, i);
            double term = reduction == Reduction.DOT ? a * entry * (a * y.getAtIndex(JAVA_DOUBLE, i)) : Math.abs(entry);
            result = join(reduction, result, term);
        }
        return result;
    }

    private static double join(Reduction reduction, double left, double right) {
        return reduction == Reduction.LARGEST ? Math.max(left, right) : left + right;
    }

    @Override
    public double axpyDot(Storage y, double a, Storage x, Storage z) {
        double[] result = {0};
        HostStorage.pinLoans(pin, y, x, z);
        pin.run(() -> result[0] = axpyDot(memory(y), a, memory(x), memory(z), 0, y.length()));
        y.markWritten(failureOf(y, x, z));
        y.awaitValues();
        return result[0];
    }

    private static double axpyDot(MemorySegment y, double a, MemorySegment x, MemorySegment z, long from, long to) {
        if (to - from > RUN) {
            long middle = (from + to) / 2;
            return axpyDot(y, a, x, z, from, middle) + axpyDot(y, a, x, z, middle, to);
        }
        double sum = 0;
        for (long i = from; i < to; i++) {
            double entry = a * x.getAtIndex(JAVA_DOUBLE, i) + y.getAtIndex(JAVA_DOUBLE, i);
            y.setAtIndex(JAVA_DOUBLE, i, entry);
            sum += entry * z.getAtIndex(JAVA_DOUBLE, i);
        }
        return sum;
    }

    @Override
    public void advance(Storage y, double a, Storage p, double b, Storage z) {
        HostStorage.pinLoans(pin, y, p, z);
        pin.run(() -> advance(memory(y), a, memory(p), b, memory(z), 0, y.length()));
        y.markWritten(failureOf(y, p, z));
        p.markWritten(y.failure());
    }

    private static void advance(
            MemorySegment y, double a, MemorySegment p, double b, MemorySegment z, long from, long to) {
        for (long i = from; i < to; i++) {
            double direction = p.getAtIndex(JAVA_DOUBLE, i);
            double next = b * direction + z.getAtIndex(JAVA_DOUBLE, i);
            y.setAtIndex(JAVA_DOUBLE, i, a * direction + y.getAtIndex(JAVA_DOUBLE, i));
            p.setAtIndex(JAVA_DOUBLE, i, next);
        }
    }

    @Override
    public void weighDifference(Storage y, double a, Storage w, Storage x, Storage z, double b) {
        HostStorage.pinLoans(pin, y, w, x, z);
        pin.run(() -> weighDifference(memory(y), a, memory(w), memory(x), memory(z), b, 0, y.length()));
        y.markWritten(b == 0 ? failureOf(w, x, z) : failureOf(w, x, z, y));
    }

    private static void weighDifference(
            MemorySegment y,
            double a,
            MemorySegment w,
            MemorySegment x,
            MemorySegment z,
            double b,
            long from,
            long to) {
        for (long i = from; i < to; i++) {
            double kept = b == 0 ? 0 : b * y.getAtIndex(JAVA_DOUBLE, i);
            double difference = x.getAtIndex(JAVA_DOUBLE, i) - z.getAtIndex(JAVA_DOUBLE, i);
            y.setAtIndex(JAVA_DOUBLE, i, a * w.getAtIndex(JAVA_DOUBLE, i) * difference + kept);
        }
    }

    @Override
    public Indices indices(int[] values, Scope scope) {
        return new HostIndices(values);
    }

    @Override
    public void setListed(Storage target, Indices places, Formula formula, Storage x, double a) {
        HostStorage.pinLoans(pin, target, x);
        pin.run(() -> {
            MemorySegment out = memory(target);
            MemorySegment in = memory(x);
            for (int i : ((HostIndices) places).values()) {
                out.setAtIndex(JAVA_DOUBLE, i, formula == Formula.CONSTANT ? a : in.getAtIndex(JAVA_DOUBLE, i));
            }
        });
        target.markWritten(failureOf(x, target));
    }

    @Override
    public void multiply(Rows rows, Storage values, Storage x, Storage y, boolean adds) {
        HostStorage.pinLoans(pin, values, x, y);
        pin.run(() -> multiply(rows, memory(values), memory(x), memory(y), adds, 0, (int) y.length()));
        y.markWritten(adds ? failureOf(values, x, y) : failureOf(values, x));
    }

    private static void multiply(
            Rows rows, MemorySegment values, MemorySegment x, MemorySegment y, boolean adds, int from, int to) {
        int[] starts = ((HostIndices) rows.starts()).values();
        int[] columns = ((HostIndices) rows.columns()).values();
        for (int row = from; row < to; row++) {
            double sum = 0;
            for (int k = starts[row], end = starts[row + 1]; k < end; k++) {
                sum += values.getAtIndex(JAVA_DOUBLE, k) * x.getAtIndex(JAVA_DOUBLE, columns[k]);
            }
            y.setAtIndex(JAVA_DOUBLE, row, adds ? y.getAtIndex(JAVA_DOUBLE, row) + sum : sum);
        }
    }

    private static MemorySegment memory(Storage vector) {
        return HostStorage.memoryOf(vector);
    }

    private static @Nullable Failure failureOf(Storage... vectors) {
        Failure first = null;
        for (Storage vector : vectors) {
            first = Failure.first(first, vector.failure());
        }
        return first;
    }
}
