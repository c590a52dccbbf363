package dev.jceed.internal.bindings.mpi;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.jceed.internal.bindings.loader.CFunction;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Keeps HotSpot's signal handlers in place. It takes SIGSEGV for every safepoint and many a null check, while MPI's
 * transports catch that signal to print a backtrace and die, some of them as soon as they are loaded.
 */
public final class JvmSignals {
    /** Each stops a library from installing handlers at all, so that no other thread meets them even for a moment. */
    private static final Map<String, String> SETTINGS = Map.of(
            "UCX_ERROR_SIGNALS", "",
            "UCX_DEBUG_SIGNO", "0",
            "IPATH_NO_BACKTRACE", "1",
            "HFI_NO_BACKTRACE", "1",
            "OMPI_MCA_opal_signal", "");

    /** Linux's HUP, INT, QUIT, ILL, TRAP, BUS, FPE, SEGV, USR2, PIPE, TERM and XFSZ. */
    private static final int[] SIGNALS = {1, 2, 3, 4, 5, 7, 8, 11, 12, 13, 15, 25};

    /** More than a {@code struct sigaction}, which is only ever copied. */
    private static final long ACTION_BYTES = 256;

    private JvmSignals() {}

    /** Loads or starts MPI, and then undoes what a library that knows none of the settings did to the handlers. */
    public static <T> T keptDuring(Supplier<T> work) {
        CFunction setenv = CFunction.standard("setenv", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT));
        CFunction sigaction =
                CFunction.standard("sigaction", FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS));
        try (Arena arena = Arena.ofConfined()) {
            SETTINGS.forEach((name, value) -> setenv.call(arena.allocateFrom(name), arena.allocateFrom(value), 1));
            MemorySegment[] actions = new MemorySegment[SIGNALS.length];
            for (int i = 0; i < SIGNALS.length; i++) {
                actions[i] = arena.allocate(ACTION_BYTES, Long.BYTES);
                sigaction.call(SIGNALS[i], NULL, actions[i]);
            }
            try {
                return work.get();
            } finally {
                for (int i = 0; i < SIGNALS.length; i++) {
                    sigaction.call(SIGNALS[i], actions[i], NULL);
                }
            }
        }
    }
}
