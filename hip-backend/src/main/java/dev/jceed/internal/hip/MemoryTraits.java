package dev.jceed.internal.hip;

import dev.jceed.internal.bindings.loader.Release;
import dev.jceed.internal.driver.UnifiedSupport;

/**
 * What a device says of its memory.
 *
 * @param integrated it is an APU; runtimes before 6.2 never say so
 * @param pageableAccess XNACK is on, so kernels can use ordinary host memory; discrete cards say so too
 */
record MemoryTraits(String architecture, boolean integrated, boolean pageableAccess) {
    private static final String XNACK_CURE = "Set HSA_XNACK=1 before the JVM starts";

    UnifiedSupport unifiedSupport(Release runtime) {
        // The name of an architecture lists xnack, on or off, only if it has the feature. RDNA 2 and later do not.
        if (integrated && !pageableAccess && !architecture.contains(":xnack")) {
            return new UnifiedSupport.Unavailable("This APU has no XNACK, which unified memory needs.");
        }
        if (integrated) {
            return pageableAccess
                    ? new UnifiedSupport.Detected()
                    : new UnifiedSupport.Unavailable("XNACK is off on this APU. " + XNACK_CURE + ".");
        }
        // The MI300A shares its architecture with the discrete MI300X. Its early samples were gfx940.
        boolean couldBeApu = architecture.startsWith("gfx942") || architecture.startsWith("gfx940");
        if (couldBeApu && !runtime.isAtLeast(6, 2)) {
            return pageableAccess
                    ? new UnifiedSupport.OnRequest()
                    : new UnifiedSupport.Unavailable("XNACK is off, and HIP " + runtime.version()
                            + " cannot tell whether this is an APU. " + XNACK_CURE
                            + " and ask for memory=unified, if it is an MI300A.");
        }
        return new UnifiedSupport.Unavailable(
                "This is a discrete card. Unified memory needs an APU such as the MI300A.");
    }
}
