package dev.jceed.internal.cpu.bytecode;

import dev.jceed.internal.model.Matrix;

/**
 * A matrix applied to each line of a box of packs, from {@code [outer][column][inner]} to {@code [outer][row][inner]}. The
 * box is an argument, so one class serves every direction.
 */
public abstract class Sweep {
    /** How often a sweep may read ahead for each line. */
    public static final int READS_AHEAD = 3;

    /**
     * The two boxes do not overlap, and neither is empty. Between its lines it may read the doubles from {@code ahead} on,
     * {@code step} bytes apart, so that they reach the cache while it computes. It returns a number made of those.
     */
    public abstract long run(long from, long to, long inner, long outer, long ahead, long step);

    /** With {@code adds}, results are added to what is there. */
    public static Sweep of(Matrix matrix, boolean adds, Routines routines) {
        return UnrolledSweep.fits(matrix)
                ? routines.load(UnrolledSweep.write(matrix, adds, routines.simd))
                : new BandedSweep(matrix, adds, routines);
    }
}
