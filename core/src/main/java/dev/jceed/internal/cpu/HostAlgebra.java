package dev.jceed.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.jceed.internal.backend.Algebra;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.lifetime.Pin;
import java.lang.foreign.MemorySegment;

/** Vector arithmetic as plain loops. */
final class HostAlgebra implements Algebra {
    /** Sums are split in halves down to this many entries, so that their error grows slowly with the length. */
    private static final int RUN = 256;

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
}
