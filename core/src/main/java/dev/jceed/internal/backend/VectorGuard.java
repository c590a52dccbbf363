package dev.jceed.internal.backend;

/** The checks of a vector's views, loan and values, which a replay makes for the commands that use its storage. */
public interface VectorGuard {
    /** Throws unless the vector can be used in this way now. One that is not written is read. */
    void checkUse(boolean needsValues, boolean written);

    boolean isLent();

    /** Throws if this vector, which is written, reaches the bytes of another vector through a loan. */
    void checkApartFrom(VectorGuard other);
}
