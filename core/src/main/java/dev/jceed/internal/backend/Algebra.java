package dev.jceed.internal.backend;

import dev.jceed.internal.lifetime.Scope;
import java.util.List;

/**
 * Makes a command of each vector update, and submits it. A backend supplies only the launches.
 *
 * <p>The vectors have one length, except in a gather, a scatter and a matrix product. Two operands may be the same
 * vector, and do not overlap otherwise.
 */
public abstract class Algebra {
    /** What an entry becomes, from the entries x and y and the numbers a and b. The order is that of the device code. */
    public enum Formula {
        /** a, with no operand. */
        CONSTANT,
        /** x. */
        COPY,
        /** a x. */
        SCALE,
        /** 1 / x, or x where |x| is at most a. */
        RECIPROCAL,
        /** 0 where |x| is at most a, else x. */
        FILTER,
        /** a x + b y. */
        COMBINE,
        /** x y. */
        PRODUCT
    }

    /** How all entries are combined into one number. The order is that of the device code. */
    public enum Reduction {
        /** The sum of (a x) (a y). */
        DOT,
        /** The sum of |x|. */
        ABSOLUTE_SUM,
        /** The largest |x|, or NaN if there is one. */
        LARGEST
    }

    /** The entries {@code start + i * step} for i below {@code count}. */
    public record Range(long start, long step, long count) {}

    /** An array of integers in the backend's memory. */
    public abstract static class Indices extends QueueResource {
        private final int count;

        protected Indices(int count) {
            this.count = count;
        }

        public final int count() {
            return count;
        }
    }

    /** The pattern of a matrix in compressed rows. */
    public record Rows(Indices starts, Indices columns) {}

    private static final String LABEL = "vector arithmetic";

    private final CommandQueue queue;

    protected Algebra(CommandQueue queue) {
        this.queue = queue;
    }

    /** Keeps integers, which nobody changes afterwards, until the scope closes. */
    public abstract Indices indices(int[] values, Scope scope);

    /** Queues a formula on a range of the target. For an operand that the formula lacks, pass x or the target. */
    public final void set(Storage target, Range range, Formula formula, Storage x, Storage y, double a, double b) {
        List<Storage> reads = formula == Formula.CONSTANT ? List.of() : List.of(x, y);
        boolean keeps = range.count() < target.length();
        submit(reads, target, keeps, List.of(target, x, y), () -> launchSet(target, range, formula, x, y, a, b));
    }

    /** Waits for the result, which has the same bits on every run, or throws the failure that an operand comes from. */
    public final double reduce(Reduction reduction, Storage x, Storage y, double a) {
        Runnable launches = () -> launchReduce(reduction, x, y, a);
        queue.submit(List.of(new Command(
                "a norm or a dot product", List.of(x, y), List.of(), List.of(), List.of(x, y), null, launches)));
        return awaitReduction(reduction, x, y);
    }

    /** Adds a x to y, and returns the dot product of the new y and z as {@link #reduce} does. */
    public final double axpyDot(Storage y, double a, Storage x, Storage z) {
        submit(List.of(y, x, z), y, true, List.of(y, x, z), () -> launchAxpyDot(y, a, x, z));
        return awaitReduction(Reduction.DOT, y, z);
    }

    /** Queues y += a p and p = b p + z, both from the values before. y is not p. */
    public final void advance(Storage y, double a, Storage p, double b, Storage z) {
        Runnable launches = () -> launchAdvance(y, a, p, b, z);
        queue.submit(List.of(
                new Command(LABEL, List.of(y, p, z), List.of(), List.of(y, p), List.of(y, p, z), null, launches)));
    }

    /** Queues y = a w (x - z) + b y, where y is not read if b is 0. */
    public final void weighDifference(Storage y, double a, Storage w, Storage x, Storage z, double b) {
        submit(List.of(w, x, z), y, b != 0, List.of(y, w, x, z), () -> launchWeighDifference(y, a, w, x, z, b));
    }

    /** As {@link #set}, with {@code CONSTANT} or {@code COPY}, at distinct places. */
    public final void setListed(Storage target, Indices places, Formula formula, Storage x, double a) {
        submit(
                List.of(x),
                target,
                true,
                List.of(target, x, places),
                () -> launchSetListed(target, places, formula, x, a));
    }

    /** Queues target[n] = x[places[n]]. The two do not overlap. */
    public final void gather(Storage target, Indices places, Storage x) {
        submit(List.of(x), target, false, List.of(target, x, places), () -> launchMove(target, places, x, true));
    }

    /** Queues target[places[n]] = x[n], at distinct places. The two do not overlap. */
    public final void scatter(Storage target, Indices places, Storage x) {
        submit(List.of(x), target, true, List.of(target, x, places), () -> launchMove(target, places, x, false));
    }

    /** Queues y = A x, or y += A x, with the same bits on every run. y overlaps nothing else. */
    public final void multiply(Rows rows, Storage values, Storage x, Storage y, boolean adds) {
        List<QueueResource> resources = List.of(y, values, x, rows.starts(), rows.columns());
        submit(List.of(values, x), y, adds, resources, () -> launchMultiply(rows, values, x, y, adds));
    }

    /** An update makes a new command at each call. A {@link Command.Builder} would take longer than a small launch. */
    private void submit(
            List<Storage> reads, Storage output, boolean keeps, List<QueueResource> resources, Runnable launches) {
        List<Storage> outputs = List.of(output);
        queue.submit(List.of(new Command(
                LABEL, reads, keeps ? List.of() : outputs, keeps ? outputs : List.of(), resources, null, launches)));
    }

    private double awaitReduction(Reduction reduction, Storage x, Storage y) {
        queue.await(queue.issued());
        queue.faults.collect();
        Failure failure = Failure.first(x.failure(), y.failure());
        if (failure != null) {
            throw failure.report();
        }
        return reduced(reduction, x.length());
    }

    /** The result of the last reduction, which has run on vectors of this length. */
    protected abstract double reduced(Reduction reduction, long length);

    protected abstract void launchSet(
            Storage target, Range range, Formula formula, Storage x, Storage y, double a, double b);

    protected abstract void launchReduce(Reduction reduction, Storage x, Storage y, double a);

    protected abstract void launchAxpyDot(Storage y, double a, Storage x, Storage z);

    protected abstract void launchAdvance(Storage y, double a, Storage p, double b, Storage z);

    protected abstract void launchWeighDifference(Storage y, double a, Storage w, Storage x, Storage z, double b);

    protected abstract void launchSetListed(Storage target, Indices places, Formula formula, Storage x, double a);

    protected abstract void launchMove(Storage target, Indices places, Storage x, boolean gathers);

    protected abstract void launchMultiply(Rows rows, Storage values, Storage x, Storage y, boolean adds);
}
