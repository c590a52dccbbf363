package dev.jceed.internal.cpu.gen;

import dev.jceed.internal.backend.Algebra.Formula;
import dev.jceed.internal.backend.Algebra.Range;
import dev.jceed.internal.backend.Algebra.Reduction;
import dev.jceed.internal.cpu.VectorLoops;
import dev.jceed.internal.cpu.bytecode.Raw;
import java.lang.foreign.MemorySegment;

/** Vector arithmetic on all threads. Memory limits these loops, so they need no SIMD. Their indices count bytes. */
final class TeamLoops implements VectorLoops {
    private static final long ENTRY = Double.BYTES;

    private final Team team;
    private final Reductions reductions;

    TeamLoops(Team team) {
        this.team = team;
        reductions = new Reductions(team);
    }

    @Override
    public void set(
            MemorySegment target, Range range, Formula formula, MemorySegment x, MemorySegment y, double a, double b) {
        // A step that is never taken may be too long to count in bytes.
        long step = (range.count() > 1 ? range.step() : 1) * ENTRY;
        team.share(range.count(), (from, to) -> {
            long start = range.start() * ENTRY + from * step;
            set(
                    formula,
                    target.address() + start,
                    x.address() + start,
                    y.address() + start,
                    a,
                    b,
                    (to - from) * step,
                    step);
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
    public double reduce(Reduction reduction, MemorySegment x, MemorySegment y, double a) {
        long left = x.address();
        long right = y.address();
        return switch (reduction) {
            case DOT ->
                reductions.of(length(x), Double::sum, (from, to) -> dot(left, right, a, from * ENTRY, to * ENTRY));
            case ABSOLUTE_SUM ->
                reductions.of(length(x), Double::sum, (from, to) -> {
                    double sum = 0;
                    for (long i = from * ENTRY; i != to * ENTRY; i += ENTRY) {
                        sum += Math.abs(Raw.get(left + i));
                    }
                    return sum;
                });
            // Without their signs, doubles are in the order of their bits, and NaN is the last.
            case LARGEST ->
                reductions.of(length(x), Math::max, (from, to) -> {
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
    public double axpyDot(MemorySegment y, double a, MemorySegment x, MemorySegment z) {
        long target = y.address();
        long added = x.address();
        long other = z.address();
        return reductions.of(length(y), Double::sum, (from, to) -> {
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
    public void advance(MemorySegment y, double a, MemorySegment p, double b, MemorySegment z) {
        long target = y.address();
        long direction = p.address();
        long added = z.address();
        team.share(length(y), (from, to) -> {
            for (long i = from * ENTRY; i != to * ENTRY; i += ENTRY) {
                double before = Raw.get(direction + i);
                double next = b * before + Raw.get(added + i);
                Raw.add(target + i, a * before);
                Raw.set(direction + i, next);
            }
        });
    }

    @Override
    public void weighDifference(
            MemorySegment y, double a, MemorySegment w, MemorySegment x, MemorySegment z, double b) {
        long target = y.address();
        long weights = w.address();
        long left = x.address();
        long right = z.address();
        team.share(length(y), (from, to) -> {
            for (long i = from * ENTRY; i != to * ENTRY; i += ENTRY) {
                double kept = b == 0 ? 0 : b * Raw.get(target + i);
                Raw.set(target + i, a * Raw.get(weights + i) * (Raw.get(left + i) - Raw.get(right + i)) + kept);
            }
        });
    }

    @Override
    public void multiply(
            int[] starts, int[] columns, MemorySegment values, MemorySegment x, MemorySegment y, boolean adds) {
        long entries = values.address();
        long in = x.address();
        long out = y.address();
        team.share(length(y), columns.length, (from, to) -> {
            for (int row = (int) from; row < to; row++) {
                double sum = 0;
                for (int k = starts[row], end = starts[row + 1]; k < end; k++) {
                    sum += Raw.get(entries + k * ENTRY) * Raw.get(in + columns[k] * ENTRY);
                }
                Raw.set(out + row * ENTRY, adds ? Raw.get(out + row * ENTRY) + sum : sum);
            }
        });
    }

    private static long length(MemorySegment vector) {
        return vector.byteSize() / ENTRY;
    }
}
