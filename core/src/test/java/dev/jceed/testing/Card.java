package dev.jceed.testing;

/** What a simulated runtime can play. CUDA's plays the first, and HIP's the others. */
public enum Card {
    H100,
    /** XNACK is off, and a hardware FP64 atomic on pinned memory does nothing. */
    MI250X,
    /** XNACK is on: kernels reach ordinary host memory, but the host does not reach device memory. */
    MI300X,
    /** An APU with XNACK on: each side reaches the other's memory. */
    MI300A,
    /** The host reaches device memory, but kernels do not reach ordinary host memory. */
    MI300A_WITHOUT_XNACK
}
