package dev.jceed.internal.cpu.bytecode;

import dev.jceed.internal.model.Matrix;

/**
 * A matrix applied to each line of a box of packs, from {@code [outer][column][inner]} to {@code [outer][row][inner]}. The
 * box is an argument, so one class serves every direction.
 */
public abstract class Sweep {
    /** Neither box is empty. They do not overlap, but with one outer index they may start together if it {@link #holdsLines}. */
    public abstract void run(long from, long to, long inner, long outer);

    /** Whether the sweeps of this matrix and of its transpose read a whole line before they write any of its result. */
    public static boolean holdsLines(Matrix matrix) {
        return UnrolledSweep.fits(matrix) && UnrolledSweep.fits(matrix.transpose());
    }

    /** With {@code adds}, results are added to what is there. */
    public static Sweep of(Matrix matrix, boolean adds, Routines routines) {
        if (!routines.generates) {
            return new PlainSweep(matrix, adds, routines.simd);
        }
        return UnrolledSweep.fits(matrix)
                ? routines.load(UnrolledSweep.write(matrix, adds, routines.simd))
                : new BandedSweep(matrix, adds, routines);
    }
}
