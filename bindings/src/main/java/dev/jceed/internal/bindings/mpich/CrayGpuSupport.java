package dev.jceed.internal.bindings.mpich;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.jceed.internal.bindings.loader.CFunction;
import dev.jceed.internal.bindings.loader.SharedLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.util.List;

/**
 * Cray MPICH aborts in MPI_Init if MPICH_GPU_SUPPORT_ENABLED is on and the process lacks its GPU transport layer (GTL).
 * Sites set the variable for all jobs, and a JVM has no GTL. jceed gives MPI only host memory, so it needs none.
 */
final class CrayGpuSupport {
    private static final String VARIABLE = "MPICH_GPU_SUPPORT_ENABLED";
    private static final List<String> TRANSPORTS =
            List.of("libmpi_gtl_hsa.so.0", "libmpi_gtl_cuda.so.0", "libmpi_gtl_ze.so.0");

    private CrayGpuSupport() {}

    /** Turns the variable off for this process, unless the user has preloaded a GTL or the MPI library brought one. */
    static void turnOffUnlessLinked() {
        if (System.getenv(VARIABLE) == null || TRANSPORTS.stream().anyMatch(SharedLibrary::isLoaded)) {
            return;
        }
        // Replacing a value, unlike adding or removing one, moves nothing that another thread's getenv may be reading.
        try (Arena arena = Arena.ofConfined()) {
            CFunction.standard("setenv", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT))
                    .call(arena.allocateFrom(VARIABLE), arena.allocateFrom("0"), 1);
        }
    }
}
