package dev.jceed.internal.cpu;

import static dev.jceed.internal.cpu.HostStorage.memoryOf;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.jceed.internal.backend.CommandQueue;
import dev.jceed.internal.backend.Storage;

/** Vector arithmetic as plain loops, each access checked by the JVM. */
final class ReferenceLoops extends HostAlgebra {
    /** Sums are split in halves down to this many entries, so that their error grows slowly with the length. */
    private static final int RUN = 256;

    ReferenceLoops(CommandQueue queue) {
        super(queue);
    }

    @Override
    protected void launchSet(Storage target, Range range, Formula formula, Storage x, Storage y, double a, double b) {
        for (long n = 0, i = range.start(); n < range.count(); n++, i += range.step()) {
            memoryOf(target).setAtIndex(JAVA_DOUBLE, i, evaluate(formula, at(x, i), at(y, i), a, b));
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
    protected void launchReduce(Reduction reduction, Storage x, Storage y, double a) {
        reduced = reduce(reduction, x, y, a, 0, x.length());
    }

    private static double reduce(Reduction reduction, Storage x, Storage y, double a, long from, long to) {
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
    protected void launchAxpyDot(Storage y, double a, Storage x, Storage z) {
        launchSet(y, new Range(0, 1, y.length()), Formula.COMBINE, x, y, a, 1);
        launchReduce(Reduction.DOT, y, z, 1);
    }

    @Override
    protected void launchAdvance(Storage y, double a, Storage p, double b, Storage z) {
        for (long i = 0; i < y.length(); i++) {
            double next = b * at(p, i) + at(z, i);
            memoryOf(y).setAtIndex(JAVA_DOUBLE, i, a * at(p, i) + at(y, i));
            memoryOf(p).setAtIndex(JAVA_DOUBLE, i, next);
        }
    }

    @Override
    protected void launchWeighDifference(Storage y, double a, Storage w, Storage x, Storage z, double b) {
        for (long i = 0; i < y.length(); i++) {
            memoryOf(y).setAtIndex(JAVA_DOUBLE, i, a * at(w, i) * (at(x, i) - at(z, i)) + (b == 0 ? 0 : b * at(y, i)));
        }
    }

    @Override
    protected void launchMultiply(Rows rows, Storage values, Storage x, Storage y, boolean adds) {
        int[] starts = valuesOf(rows.starts());
        int[] columns = valuesOf(rows.columns());
        for (int row = 0; row < y.length(); row++) {
            double sum = 0;
            for (int k = starts[row]; k < starts[row + 1]; k++) {
                sum += at(values, k) * at(x, columns[k]);
            }
            memoryOf(y).setAtIndex(JAVA_DOUBLE, row, adds ? at(y, row) + sum : sum);
        }
    }

    private static double at(Storage vector, long index) {
        return memoryOf(vector).getAtIndex(JAVA_DOUBLE, index);
    }
}
