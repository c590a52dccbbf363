package dev.jceed.fem;

import dev.jceed.CeedVector;

/**
 * A fixed, linear iteration for A x = b, for a level of a {@link Multigrid}. Its {@link #apply} starts from zero. Under
 * conjugate gradients it must be symmetric.
 */
public interface Smoother extends LinearMap {
    /** As {@link #apply}, starting from the values of {@code x}. */
    void improve(CeedVector b, CeedVector x);
}
