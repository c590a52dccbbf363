package dev.jceed.internal.bakeoff;

import com.sun.management.ThreadMXBean;
import dev.jceed.fem.Ranks;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Repeats a call until the JVM has compiled it, for at most 5 s.
 *
 * <p>A time that has stopped falling does not show that by itself, since code stays equally slow while it waits for
 * the optimising compiler. But until then the JVM finishes other compilations, and vector code allocates its vectors.
 */
final class WarmUp {
    private static final double MOST_SECONDS = 5;
    private static final double WINDOW_SECONDS = 0.1;
    private static final double QUIET_SECONDS = 0.3;
    private static final double NOTABLE_GAIN = 0.95;
    private static final long NOTABLE_BYTES_PER_CALL = 16 << 10;
    private static final long NOTABLE_COMPILER_MILLIS = 10;

    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    private static final @Nullable CompilationMXBean COMPILER = ManagementFactory.getCompilationMXBean();

    /** Measurements over consecutive calls, as the maximum over the ranks, so that all ranks make the same number of calls. */
    record Window(double seconds, int calls, long allocatedBytes, long compilerMillis) {}

    private WarmUp() {}

    /** The call must have finished its work when it returns. */
    static void of(Runnable call) {
        until(() -> observe(call));
    }

    /** Takes windows until they are steady or the time is up, and returns the seconds that they took. */
    static double until(Supplier<Window> windows) {
        double spent = 0;
        double quiet = 0;
        double best = Double.POSITIVE_INFINITY;
        double last = 0;
        while (quiet < QUIET_SECONDS && spent + last <= MOST_SECONDS) {
            Window window = windows.get();
            double perCall = window.seconds() / window.calls();
            boolean settling = perCall < NOTABLE_GAIN * best
                    || window.allocatedBytes() > NOTABLE_BYTES_PER_CALL * window.calls()
                    || window.compilerMillis() > NOTABLE_COMPILER_MILLIS;
            last = window.seconds();
            quiet = settling ? 0 : quiet + last;
            spent += last;
            best = Math.min(best, perCall);
        }
        return spent;
    }

    private static Window observe(Runnable call) {
        Ranks ranks = Ranks.world();
        long allocated = THREADS.getTotalThreadAllocatedBytes();
        long compiled = compilerMillis();
        long start = System.nanoTime();
        int calls = 0;
        double seconds;
        do {
            call.run();
            calls++;
            seconds = ranks.max(1e-9 * (System.nanoTime() - start));
        } while (seconds < WINDOW_SECONDS);
        return new Window(
                seconds, calls, (long) ranks.max((double) (THREADS.getTotalThreadAllocatedBytes() - allocated)), (long)
                        ranks.max((double) (compilerMillis() - compiled)));
    }

    private static long compilerMillis() {
        return COMPILER != null && COMPILER.isCompilationTimeMonitoringSupported()
                ? COMPILER.getTotalCompilationTime()
                : 0;
    }
}
