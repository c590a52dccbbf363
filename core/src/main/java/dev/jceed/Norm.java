package dev.jceed;

/** A norm of a {@link CeedVector}. */
public enum Norm {
    /** The sum of the magnitudes. */
    ONE,
    /** The Euclidean length. It neither overflows nor underflows unless the result does. */
    TWO,
    /** The largest magnitude. */
    MAX
}
