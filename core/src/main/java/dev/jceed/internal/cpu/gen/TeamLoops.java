package dev.jceed.internal.cpu.gen;

import static dev.jceed.internal.cpu.HostStorage.memoryOf;

import dev.jceed.internal.backend.CommandQueue;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.cpu.HostAlgebra;
import dev.jceed.internal.cpu.HostStorage;
import dev.jceed.internal.cpu.bytecode.Raw;

/** Vector arithmetic on all threads. Memory limits these loops, so they need no SIMD. Their indices count bytes. */
final class TeamLoops extends HostAlgebra {
    private static final long ENTRY = Double.BYTES;

    private final Team team;
    private final Reductions reductions;

    TeamLoops(CommandQueue queue, Team team) {
        super(queue);
        this.team = team;
        reductions = new Reductions(team);
    }

    @Override
    protected void launchSet(Storage target, Range range, Formula formula, Storage x, Storage y, double a, double b) {
        // A step that is never taken may be too long to count in bytes.
        long step = (range.count() > 1 ? range.step() : 1) * ENTRY;
        if (formula == Formula.CONSTANT && range.count() == target.length()) {
            ((HostStorage) target).forgetOrder();
        }
        long out = memoryOf(target).address();
        long left = memoryOf(x).address();
        long right = memoryOf(y).address();
        team.share(range.count(), (from, to) -> {
            long start = range.start() * ENTRY + from * step;
            set(formula, out + start, left + start, right + start, a, b, (to - from) * step, step);
        });
    }

    private static void set(Formula formula, long out, long x, long y, double a, double b, long end, long step) {
        switch (formula) {
            case CONSTANT -> {
                for (long i = 0; i != end; i += step) {
                    Raw.set(out + i, a);
                }
            }
            case COPY -> {
                for (long i = 0; i != end; i += step) {
                    Raw.set(out + i, Raw.get(x + i));
                }
            }
            case SCALE -> {
                for (long i = 0; i != end; i += step) {
                    Raw.set(out + i, a * Raw.get(x + i));
                }
            }
            case COMBINE -> {
                for (long i = 0; i != end; i += step) {
                    Raw.set(out + i, a * Raw.get(x + i) + b * Raw.get(y + i));
                }
            }
            case PRODUCT -> {
                for (long i = 0; i != end; i += step) {
                    Raw.set(out + i, Raw.get(x + i) * Raw.get(y + i));
                }
            }
            case RECIPROCAL, FILTER -> bySize(formula == Formula.FILTER, out, x, a, end, step);
        }
    }

    private static void bySize(boolean filters, long out, long x, double threshold, long end, long step) {
        for (long i = 0; i != end; i += step) {
            double entry = Raw.get(x + i);
            boolean small = Math.abs(entry) <= threshold;
            Raw.set(out + i, filters ? (small ? 0 : entry) : (small ? entry : 1 / entry));
        }
    }

    @Override
    protected void launchReduce(Reduction reduction, Storage x, Storage y, double a) {
        long left = memoryOf(x).address();
        long right = memoryOf(y).address();
        reduced = switch (reduction) {
            case DOT ->
                reductions.of(x.length(), Double::sum, (from, to) -> dot(left, right, a, from * ENTRY, to * ENTRY));
            case ABSOLUTE_SUM ->
                reductions.of(x.length(), Double::sum, (from, to) -> {
                    double sum = 0;
                    for (long i = from * ENTRY; i != to * ENTRY; i += ENTRY) {
                        sum += Math.abs(Raw.get(left + i));
                    }
                    return sum;
                });
            // Without their signs, doubles are in the order of their bits, and NaN is the last.
            case LARGEST ->
                reductions.of(x.length(), Math::max, (from, to) -> {
                    long largest = 0;
                    for (long i = from * ENTRY; i != to * ENTRY; i += ENTRY) {
                        largest = Math.max(largest, Raw.getLong(left + i) & Long.MAX_VALUE);
                    }
                    return Double.longBitsToDouble(largest);
                });
        };
    }

    /** With two sums, since one would wait for its own additions. */
    private static double dot(long x, long y, double a, long from, long to) {
        double even = 0;
        double odd = 0;
        long i = from;
        for (; i + ENTRY < to; i += 2 * ENTRY) {
            even += a * Raw.get(x + i) * (a * Raw.get(y + i));
            odd += a * Raw.get(x + i + ENTRY) * (a * Raw.get(y + i + ENTRY));
        }
        return even + odd + (i < to ? a * Raw.get(x + i) * (a * Raw.get(y + i)) : 0);
    }

    @Override
    protected void launchAxpyDot(Storage y, double a, Storage x, Storage z) {
        long target = memoryOf(y).address();
        long added = memoryOf(x).address();
        long other = memoryOf(z).address();
        reduced = reductions.of(y.length(), Double::sum, (from, to) -> {
            double sum = 0;
            for (long i = from * ENTRY; i != to * ENTRY; i += ENTRY) {
                double entry = a * Raw.get(added + i) + Raw.get(target + i);
                Raw.set(target + i, entry);
                sum += entry * Raw.get(other + i);
            }
            return sum;
        });
    }

    @Override
    protected void launchAdvance(Storage y, double a, Storage p, double b, Storage z) {
        long target = memoryOf(y).address();
        long direction = memoryOf(p).address();
        long added = memoryOf(z).address();
        team.share(y.length(), (from, to) -> {
            for (long i = from * ENTRY; i != to * ENTRY; i += ENTRY) {
                double before = Raw.get(direction + i);
                double next = b * before + Raw.get(added + i);
                Raw.add(target + i, a * before);
                Raw.set(direction + i, next);
            }
        });
    }

    @Override
    protected void launchWeighDifference(Storage y, double a, Storage w, Storage x, Storage z, double b) {
        long target = memoryOf(y).address();
        long weights = memoryOf(w).address();
        long left = memoryOf(x).address();
        long right = memoryOf(z).address();
        team.share(y.length(), (from, to) -> {
            for (long i = from * ENTRY; i != to * ENTRY; i += ENTRY) {
                double kept = b == 0 ? 0 : b * Raw.get(target + i);
                Raw.set(target + i, a * Raw.get(weights + i) * (Raw.get(left + i) - Raw.get(right + i)) + kept);
            }
        });
    }

    @Override
    protected void launchMultiply(Rows rows, Storage values, Storage x, Storage y, boolean adds) {
        int[] starts = valuesOf(rows.starts());
        int[] columns = valuesOf(rows.columns());
        long entries = memoryOf(values).address();
        long in = memoryOf(x).address();
        long out = memoryOf(y).address();
        team.share(y.length(), columns.length, (from, to) -> {
            for (int row = (int) from; row < to; row++) {
                double sum = 0;
                for (int k = starts[row], end = starts[row + 1]; k < end; k++) {
                    sum += Raw.get(entries + k * ENTRY) * Raw.get(in + columns[k] * ENTRY);
                }
                Raw.set(out + row * ENTRY, adds ? Raw.get(out + row * ENTRY) + sum : sum);
            }
        });
    }
}
