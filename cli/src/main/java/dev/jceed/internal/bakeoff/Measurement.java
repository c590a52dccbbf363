package dev.jceed.internal.bakeoff;

import com.sun.management.ThreadMXBean;
import dev.jceed.Ceed;
import dev.jceed.Operator;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/**
 * What one case costs, timed in the same way as by the libCEED driver.
 *
 * @param memoryBytes what the warm case holds: on a GPU the fall in the driver's free memory, else the backend's count
 * @param heapBytesPerApply what the calling thread allocated on the Java heap for each apply, in the best batch
 */
public record Measurement(Result result, long memoryBytes, double heapBytesPerApply) {
    private static final int BATCHES = 7;
    private static final double BATCH_SECONDS = 0.03;
    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

    /** Poses the case, times it, and releases it. */
    public static Measurement take(Ceed ceed, Case posed) {
        long idleBytes = bytesInUse(ceed);
        try (Arena arena = Arena.ofConfined()) {
            BakeOff bakeOff = new BakeOff(ceed, posed, arena);
            ceed.finish();
            long start = System.nanoTime();
            try (Operator operator = bakeOff.newOperator()) {
                secondsPerCall(ceed, operator, bakeOff, 1);
                double firstCall = 1e-9 * (System.nanoTime() - start);
                int repeats = (int) Math.max(1, BATCH_SECONDS / secondsPerCall(ceed, operator, bakeOff, 1));

                double[] batches = new double[BATCHES];
                // The least, because the JVM allocates once in a while as it compiles method handles.
                long allocated = Long.MAX_VALUE;
                for (int batch = 0; batch < BATCHES; batch++) {
                    long before = THREADS.getCurrentThreadAllocatedBytes();
                    batches[batch] = secondsPerCall(ceed, operator, bakeOff, repeats);
                    allocated = Math.min(allocated, THREADS.getCurrentThreadAllocatedBytes() - before);
                }
                Arrays.sort(batches);
                long memory = bytesInUse(ceed) - idleBytes;
                return new Measurement(
                        new Result(ceed.resource(), posed, firstCall, batches[BATCHES / 2], bakeOff.checkValues()),
                        memory,
                        (double) allocated / repeats);
            }
        }
    }

    /** Enough to keep the largest cards busy, or little enough to take seconds on the CPU. */
    public static Size defaultSize(Ceed ceed) {
        return new Size.Target(isGpu(ceed) ? 1e7 : 1e4);
    }

    /** The backend and its card, for a person to read. */
    public static String place(Ceed ceed) {
        return ceed.resource() + (isGpu(ceed) ? " (" + ceed.device().name() + ")" : "");
    }

    private static boolean isGpu(Ceed ceed) {
        return ceed.resource().startsWith("/gpu/");
    }

    private static double secondsPerCall(Ceed ceed, Operator operator, BakeOff bakeOff, int repeats) {
        long start = System.nanoTime();
        for (int i = 0; i < repeats; i++) {
            bakeOff.perform(operator);
        }
        ceed.finish();
        return 1e-9 * (System.nanoTime() - start) / repeats;
    }

    private static long bytesInUse(Ceed ceed) {
        return isGpu(ceed)
                ? ceed.device().totalMemory() - ceed.device().freeMemory()
                : ceed.usage().bytes();
    }
}
