package dev.jceed.internal.backend;

import dev.jceed.internal.loop.Entries;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loop;

/**
 * The vector updates and reductions, for every backend. Two operands may be the same vector, so a loop that writes reads
 * first. A GPU has these in one module, which it loads when it opens.
 */
public final class VectorLoops {
    private VectorLoops() {}

    /** Sets the entries {@code start + i * step}. */
    public static Loop.EntryBody fill(Entries y, double value, long start, long step) {
        return i -> y.set(start + i * step, value);
    }

    /** Copies the entries {@code start + i * step}. */
    public static Loop.EntryBody copy(Entries y, Entries x, long start, long step) {
        return i -> y.set(start + i * step, x.get(start + i * step));
    }

    /** Copies the entries of x from {@code start} on to the first ones of y. */
    static Loop.EntryBody slice(Entries y, Entries x, long start) {
        return i -> y.set(i, x.get(start + i));
    }

    public static Loop.EntryBody scale(Entries y, double a, Entries x) {
        return i -> y.set(i, a * x.get(i));
    }

    public static Loop.EntryBody axpby(Entries y, double a, Entries x, double b) {
        return i -> y.set(i, a * x.get(i) + b * y.get(i));
    }

    public static Loop.EntryBody product(Entries y, Entries left, Entries right) {
        return i -> y.set(i, left.get(i) * right.get(i));
    }

    public static Loop.EntryBody reciprocal(Entries y, double threshold) {
        return i -> {
            double entry = y.get(i);
            y.set(i, Math.abs(entry) <= threshold ? entry : 1 / entry);
        };
    }

    public static Loop.EntryBody filter(Entries y, double threshold) {
        return i -> {
            double entry = y.get(i);
            y.set(i, Math.abs(entry) <= threshold ? 0 : entry);
        };
    }

    /** y += a p and p = b p + z, both from the values before. */
    public static Loop.EntryBody advance(Entries y, double a, Entries p, double b, Entries z) {
        return i -> {
            double direction = p.get(i);
            double next = b * direction + z.get(i);
            y.set(i, a * direction + y.get(i));
            p.set(i, next);
        };
    }

    /** y = a w (x - z) + b y, where y is not read if b is 0. */
    public static Loop.EntryBody weighDifference(Entries y, double a, Entries w, Entries x, Entries z, double b) {
        return i -> y.set(i, a * w.get(i) * (x.get(i) - z.get(i)) + (b == 0 ? 0 : b * y.get(i)));
    }

    /** The terms of (a x) . (a y). */
    public static Loop.EntryTerm dot(Entries x, Entries y, double a) {
        return i -> a * x.get(i) * (a * y.get(i));
    }

    public static Loop.EntryTerm magnitude(Entries x) {
        return i -> Math.abs(x.get(i));
    }

    /** Adds a x to y, and gives the terms of the new y . z. */
    public static Loop.EntryTerm axpyDot(Entries y, double a, Entries x, Entries z) {
        boolean squares = z.equals(y);
        return i -> {
            double entry = a * x.get(i) + y.get(i);
            double other = squares ? entry : z.get(i);
            y.set(i, entry);
            return entry * other;
        };
    }

    public static Loop.Body fill(Entries y, double value, Ints places) {
        return n -> y.set(places.get(n), value);
    }

    public static Loop.Body copy(Entries y, Entries x, Ints places) {
        return n -> {
            int i = places.get(n);
            y.set(i, x.get(i));
        };
    }

    public static Loop.Body gather(Entries y, Entries x, Ints places) {
        return n -> y.set(n, x.get(places.get(n)));
    }

    public static Loop.Body scatter(Entries y, Entries x, Ints places) {
        return n -> y.set(places.get(n), x.get(n));
    }

    /** Sums element matrices into a compressed matrix, in a loop over its pairs of nodes. */
    public static Loop.Body sumEntries(EntrySums sums, Entries elementMatrices, Entries values) {
        return pair -> sums.write(pair, elementMatrices, values);
    }

    /** The terms of a sparse matrix's product with x. */
    public static Loop.SegmentTerm multiply(Entries values, Ints columns, Entries x) {
        return (_, k) -> values.get(k) * x.get(columns.get(k));
    }
}
