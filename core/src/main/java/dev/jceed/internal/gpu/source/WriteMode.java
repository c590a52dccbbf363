package dev.jceed.internal.gpu.source;

/** How an apply writes one of its vectors. The order is that of {@code common.cuh}. */
public enum WriteMode {
    /** Each entry is written once, so it needs neither zeroing nor an atomic. */
    STORE,
    ADD_TO_OWN,
    /** Lent memory may be fine-grained, where some hardware atomics do nothing. */
    ADD_TO_LENT
}
