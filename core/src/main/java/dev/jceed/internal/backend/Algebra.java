package dev.jceed.internal.backend;

/** Arithmetic on whole vectors of one length. Operands may be one vector, and do not overlap otherwise. */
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

    /** Queues a formula on a range of the target. An operand that the formula lacks is passed as x again, or the target. */
    void set(Storage target, Range range, Formula formula, Storage x, Storage y, double a, double b);

    /** Waits for the result, which has the same bits on every run, or throws the failure that an operand comes from. */
    double reduce(Reduction reduction, Storage x, Storage y, double a);
}
