package dev.jceed.internal.bakeoff;

import com.sun.management.ThreadMXBean;
import dev.jceed.Ceed;
import dev.jceed.fem.Ranks;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/**
 * What a warm call costs, timed in the same way as by the libCEED drivers.
 *
 * @param median seconds a call, in the median batch
 * @param heapBytes what the calling thread allocated on the Java heap for each call, in the best batch
 */
public record Timing(double median, double heapBytes) {
    private static final int MOST_BATCHES = 7;
    private static final double ENOUGH_SECONDS = 0.5;
    private static final double BATCH_SECONDS = 0.03;
    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

    /** Times a call that queues work on the {@code Ceed}, and that has run before. The slowest rank counts. */
    public static Timing of(Ceed ceed, Runnable call) {
        return ceed.resource().matches("/cpu/self(/gen)?") ? afterWarmUp(ceed, call) : inBatches(ceed, call);
    }

    /**
     * As {@link #of}, but a GPU too first has a {@link WarmUp}. A call of many small launches takes the host's time, and
     * the batches alone would end while the JVM is still compiling it.
     */
    public static Timing afterWarmUp(Ceed ceed, Runnable call) {
        WarmUp.of(() -> secondsPerCall(ceed, call, 1));
        return inBatches(ceed, call);
    }

    private static Timing inBatches(Ceed ceed, Runnable call) {
        Ranks ranks = Ranks.world();
        int repeats = (int) Math.max(1, BATCH_SECONDS / ranks.max(secondsPerCall(ceed, call, 1)));
        double[] batches = new double[MOST_BATCHES];
        int count = 0;
        double spent = 0;
        // The least, because the JVM allocates once in a while as it compiles method handles.
        long allocated = Long.MAX_VALUE;
        while (count < MOST_BATCHES && (count < 3 || count % 2 == 0 || spent < ENOUGH_SECONDS)) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            batches[count] = secondsPerCall(ceed, call, repeats);
            allocated = Math.min(allocated, THREADS.getCurrentThreadAllocatedBytes() - before);
            batches[count] = ranks.max(batches[count]);
            spent += batches[count++] * repeats;
        }
        Arrays.sort(batches, 0, count);
        return new Timing(batches[count / 2], (double) allocated / repeats);
    }

    private static double secondsPerCall(Ceed ceed, Runnable call, int repeats) {
        long start = System.nanoTime();
        for (int i = 0; i < repeats; i++) {
            call.run();
        }
        ceed.finish();
        return 1e-9 * (System.nanoTime() - start) / repeats;
    }
}
