package dev.jceed.internal.loop;

/** How a reduction combines its terms. Its result has the same bits on every run, and on any number of threads. */
public enum Join {
    SUM,
    /** The largest term, NaN if any term is, and negative infinity if there is none. */
    MAX;

    double of(double left, double right) {
        return this == SUM ? left + right : Math.max(left, right);
    }
}
