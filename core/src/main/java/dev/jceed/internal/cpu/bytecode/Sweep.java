package dev.jceed.internal.cpu.bytecode;

import dev.jceed.internal.model.Matrix;

/**
 * A matrix applied to each line of a box of packs, from {@code [outer][column][inner]} to {@code [outer][row][inner]}. The
 * box is an argument, so one class serves every direction.
 */
public abstract class Sweep {
    /** The two boxes do not overlap, and neither is empty. */
    public abstract void run(long from, long to, long inner, long outer);

    /** With {@code adds}, results are added to what is there. */
    public static Sweep of(Matrix matrix, boolean adds, Routines routines) {
        return UnrolledSweep.fits(matrix)
                ? routines.load(UnrolledSweep.write(matrix, adds, routines.simd))
                : new BandedSweep(matrix, adds, routines);
    }
}
