package dev.jceed.internal.backend;

import dev.jceed.internal.lifetime.Scope;

/** Arithmetic on vectors, of one length but for a matrix product. Operands may be one vector, and do not overlap otherwise. */
public interface Algebra {
    /** What an entry becomes, from the entries x and y and the numbers a and b. The order is that of the device code. */
    enum Formula {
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

    /** What is made of all entries. The order is that of the device code. */
    enum Reduction {
        /** The sum of (a x) (a y). */
        DOT,
        /** The sum of |x|. */
        ABSOLUTE_SUM,
        /** The largest |x|, or NaN if there is one. */
        LARGEST
    }

    /** The entries {@code start + i * step} for i below {@code count}. */
    record Range(long start, long step, long count) {}

    /** Integers where the vectors are. */
    interface Indices {
        int count();
    }

    /** The pattern of a matrix in compressed rows. */
    record Rows(Indices starts, Indices columns) {}

    /** Queues a formula on a range of the target. An operand that the formula lacks is passed as x again, or the target. */
    void set(Storage target, Range range, Formula formula, Storage x, Storage y, double a, double b);

    /** Waits for the result, which has the same bits on every run, or throws the failure that an operand comes from. */
    double reduce(Reduction reduction, Storage x, Storage y, double a);

    /** Adds a x to y, and then is the dot product of y and z, as from {@link #reduce}. */
    double axpyDot(Storage y, double a, Storage x, Storage z);

    /** Queues y += a p and p = b p + z, both from the values before. y is not p. */
    void advance(Storage y, double a, Storage p, double b, Storage z);

    /** Queues y = a w (x - z) + b y, where y is not read if b is 0. */
    void weighDifference(Storage y, double a, Storage w, Storage x, Storage z, double b);

    /** Keeps integers, which nobody changes afterwards, until the scope closes. */
    Indices indices(int[] values, Scope scope);

    /** As {@link #set}, with {@code CONSTANT} or {@code COPY}, at distinct places. */
    void setListed(Storage target, Indices places, Formula formula, Storage x, double a);

    /** Queues target[n] = x[places[n]]. The two do not overlap. */
    void gather(Storage target, Indices places, Storage x);

    /** Queues target[places[n]] = x[n], at distinct places. The two do not overlap. */
    void scatter(Storage target, Indices places, Storage x);

    /** Queues y = A x, or y += A x, with the same bits on every run. y overlaps nothing else. */
    void multiply(Rows rows, Storage values, Storage x, Storage y, boolean adds);
}
