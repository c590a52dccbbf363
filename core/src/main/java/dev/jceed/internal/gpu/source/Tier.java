package dev.jceed.internal.gpu.source;

import java.util.Locale;

/** The ways to run an operator on a GPU, fastest first. Each handles whatever those before it do. */
public enum Tier {
    /** One fused kernel. */
    GEN,
    /** A kernel for each space and one for the physics, with contractions in shared memory. */
    SHARED,
    /** Simple kernels with everything in device memory, and sums in a fixed order. */
    REF;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
