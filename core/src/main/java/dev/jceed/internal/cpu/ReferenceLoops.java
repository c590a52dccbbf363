package dev.jceed.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.jceed.internal.backend.Algebra.Formula;
import dev.jceed.internal.backend.Algebra.Range;
import dev.jceed.internal.backend.Algebra.Reduction;
import java.lang.foreign.MemorySegment;

/** Vector arithmetic as plain loops, each access checked by the JVM. */
final class ReferenceLoops implements VectorLoops {
    /** Sums are split in halves down to this many entries, so that their error grows slowly with the length. */
    private static final int RUN = 256;

    @Override
    public void set(
            MemorySegment target, Range range, Formula formula, MemorySegment x, MemorySegment y, double a, double b) {
        for (long n = 0, i = range.start(); n < range.count(); n++, i += range.step()) {
            target.setAtIndex(JAVA_DOUBLE, i, evaluate(formula, at(x, i), at(y, i), a, b));
        }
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
    public double reduce(Reduction reduction, MemorySegment x, MemorySegment y, double a) {
        return reduce(reduction, x, y, a, 0, length(x));
    }

    private static double reduce(Reduction reduction, MemorySegment x, MemorySegment y, double a, long from, long to) {
        if (to - from > RUN) {
            long middle = (from + to) / 2;
            return join(reduction, reduce(reduction, x, y, a, from, middle), reduce(reduction, x, y, a, middle, to));
        }
        double result = 0;
        for (long i = from; i < to; i++) {
            double term = reduction == Reduction.DOT ? a * at(x, i) * (a * at(y, i)) : Math.abs(at(x, i));
            result = join(reduction, result, term);
        }
        return result;
    }

    private static double join(Reduction reduction, double left, double right) {
        return reduction == Reduction.LARGEST ? Math.max(left, right) : left + right;
    }

    @Override
    public double axpyDot(MemorySegment y, double a, MemorySegment x, MemorySegment z) {
        set(y, new Range(0, 1, length(y)), Formula.COMBINE, x, y, a, 1);
        return reduce(Reduction.DOT, y, z, 1);
    }

    @Override
    public void advance(MemorySegment y, double a, MemorySegment p, double b, MemorySegment z) {
        for (long i = 0; i < length(y); i++) {
            double next = b * at(p, i) + at(z, i);
            y.setAtIndex(JAVA_DOUBLE, i, a * at(p, i) + at(y, i));
            p.setAtIndex(JAVA_DOUBLE, i, next);
        }
    }

    @Override
    public void weighDifference(
            MemorySegment y, double a, MemorySegment w, MemorySegment x, MemorySegment z, double b) {
        for (long i = 0; i < length(y); i++) {
            y.setAtIndex(JAVA_DOUBLE, i, a * at(w, i) * (at(x, i) - at(z, i)) + (b == 0 ? 0 : b * at(y, i)));
        }
    }

    @Override
    public void multiply(
            int[] starts, int[] columns, MemorySegment values, MemorySegment x, MemorySegment y, boolean adds) {
        for (int row = 0; row < length(y); row++) {
            double sum = 0;
            for (int k = starts[row]; k < starts[row + 1]; k++) {
                sum += at(values, k) * at(x, columns[k]);
            }
            y.setAtIndex(JAVA_DOUBLE, row, adds ? at(y, row) + sum : sum);
        }
    }

    private static double at(MemorySegment vector, long index) {
        return vector.getAtIndex(JAVA_DOUBLE, index);
    }

    private static long length(MemorySegment vector) {
        return vector.byteSize() / Double.BYTES;
    }
}
