package dev.jceed;

/** Where a {@link Ceed} keeps its vectors. Programs behave alike in both modes; only the cost differs. */
public enum MemoryMode {
    /** In memory of the device's own. Views and loans of host memory are copies. */
    SEPARATE,

    /** In memory that the host and the kernels both use, as on a CPU or an MI300A. Views and loans copy nothing. */
    UNIFIED
}
