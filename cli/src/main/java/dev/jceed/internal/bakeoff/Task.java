package dev.jceed.internal.bakeoff;

import java.util.Locale;

/** What is computed from a case's operator A. */
public enum Task {
    /** v = A u, the zeroing of v included. */
    APPLY,
    /** v = the diagonal of A. */
    DIAGONAL,
    /** v = the entries of the elements' matrices, with duplicates kept. */
    MATRIX,
    /** v = what some iterations of conjugate gradients make of A v = A u. Times are for one iteration. */
    CG;

    /** The name on the command line and in CSV files. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
