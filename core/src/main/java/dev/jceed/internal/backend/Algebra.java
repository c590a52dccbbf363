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

    private final CommandQueue queue;

    protected Algebra(CommandQueue queue) {
        this.queue = queue;
    }

    /** Keeps integers, which nobody changes afterwards, until the scope closes. */
    public abstract Indices indices(int[] values, Scope scope);

    /** Queues a formula on a range of the target. For an operand that the formula lacks, pass x or the target. */
    public final void set(Storage target, Range range, Formula formula, Storage x, Storage y, double a, double b) {
        Command.Builder command = formula == Formula.CONSTANT ? reading() : reading(x, y);
        command.writes(target, range.count() < target.length());
        submit(command, () -> launchSet(target, range, formula, x, y, a, b));
    }

    /** Waits for the result, which has the same bits on every run, or throws the failure that an operand comes from. */
    public final double reduce(Reduction reduction, Storage x, Storage y, double a) {
        Runnable launches = () -> launchReduce(reduction, x, y, a);
        queue.submit(List.of(reading(x, y).build("a norm or a dot product", null, launches)));
        return awaitReduction(reduction, x, y);
    }

    /** Adds a x to y, and returns the dot product of the new y and z as {@link #reduce} does. */
    public final double axpyDot(Storage y, double a, Storage x, Storage z) {
        submit(reading(y, x, z).writes(y, true), () -> launchAxpyDot(y, a, x, z));
        return awaitReduction(Reduction.DOT, y, z);
    }

    /** Queues y += a p and p = b p + z, both from the values before. y is not p. */
    public final void advance(Storage y, double a, Storage p, double b, Storage z) {
        submit(reading(y, p, z).writes(y, true).writes(p, true), () -> launchAdvance(y, a, p, b, z));
    }

    /** Queues y = a w (x - z) + b y, where y is not read if b is 0. */
    public final void weighDifference(Storage y, double a, Storage w, Storage x, Storage z, double b) {
        submit(reading(w, x, z).writes(y, b != 0), () -> launchWeighDifference(y, a, w, x, z, b));
    }

    /** As {@link #set}, with {@code CONSTANT} or {@code COPY}, at distinct places. */
    public final void setListed(Storage target, Indices places, Formula formula, Storage x, double a) {
        submit(reading(x).writes(target, true).uses(places), () -> launchSetListed(target, places, formula, x, a));
    }

    /** Queues target[n] = x[places[n]]. The two do not overlap. */
    public final void gather(Storage target, Indices places, Storage x) {
        submit(reading(x).writes(target, false).uses(places), () -> launchMove(target, places, x, true));
    }

    /** Queues target[places[n]] = x[n], at distinct places. The two do not overlap. */
    public final void scatter(Storage target, Indices places, Storage x) {
        submit(reading(x).writes(target, true).uses(places), () -> launchMove(target, places, x, false));
    }

    /** Queues y = A x, or y += A x, with the same bits on every run. y overlaps nothing else. */
    public final void multiply(Rows rows, Storage values, Storage x, Storage y, boolean adds) {
        Command.Builder command = reading(values, x).writes(y, adds).uses(rows.starts(), rows.columns());
        submit(command, () -> launchMultiply(rows, values, x, y, adds));
    }

    private static Command.Builder reading(Storage... inputs) {
        return new Command.Builder().reads(inputs);
    }

    private void submit(Command.Builder command, Runnable launches) {
        queue.submit(List.of(command.build("vector arithmetic", null, launches)));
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
