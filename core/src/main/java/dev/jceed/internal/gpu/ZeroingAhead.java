package dev.jceed.internal.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.jceed.internal.driver.LaunchShape;
import dev.jceed.internal.gpu.source.Argument;
import dev.jceed.internal.gpu.source.KernelSource;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What a kernel needs on the device to zero one of its outputs as it goes. */
final class ZeroingAhead {
    /** The words of {@code struct Zeroing}. */
    static final int WORDS = 7;

    private static final int DONE = 4;

    /** A kernel that moves no more than this many times its output gets the whole lead. */
    private static final double FULL_LEAD_TRAFFIC = 6;

    final int slot;
    final LaunchShape grid;

    private final long[] words;
    private long launches;

    /** Null if the output is better zeroed beforehand. */
    static @Nullable ZeroingAhead of(GpuBackend backend, KernelSource source, Argument.Zeroing output, Scope scope) {
        // The lead is a time, and the more else a kernel streams, the more slowly it moves through its output.
        double share = Math.clamp(FULL_LEAD_TRAFFIC * output.map().length() / Math.max(1, output.entries()), 0.25, 1);
        int leadBytes = (int) (share * backend.gpu.properties().zeroingLead());
        long blocks = Math.ceilDiv(source.items(), source.itemsPerBlock());
        return ZeroingSchedule.of(output.map(), source.itemsPerBlock(), source.threads(), leadBytes)
                .filter(plan -> (blocks + plan.lead() + plan.tasks()) * source.threads() <= LoadedKernel.MOST_THREADS)
                .map(plan -> new ZeroingAhead(backend, source, output, plan, (int) blocks, scope))
                .orElse(null);
    }

    private ZeroingAhead(
            GpuBackend backend,
            KernelSource source,
            Argument.Zeroing output,
            ZeroingSchedule plan,
            int blocks,
            Scope scope) {
        slot = output.slot();
        grid = LaunchShape.linear(blocks + plan.lead() + plan.tasks(), source.threads(), source.sharedBytes());

        int[] starts = plan.starts();
        int[] pages = plan.pages();
        long startsAt = (long) plan.tasks() * Long.BYTES;
        long pagesAt = startsAt + (long) starts.length * Integer.BYTES;
        MemorySegment image = MemorySegment.ofArray(new int[2 * plan.tasks() + starts.length + pages.length]);
        MemorySegment.copy(starts, 0, image, JAVA_INT, startsAt, starts.length);
        MemorySegment.copy(pages, 0, image, JAVA_INT, pagesAt, pages.length);
        long address = backend.gpu.allocate(image.byteSize(), scope);
        backend.transfers.upload(address, image);
        words = new long[] {
            address,
            address + startsAt,
            address + pagesAt,
            output.map().length(),
            0,
            plan.shift() | (long) plan.lead() << Integer.SIZE,
            plan.tasks() | (long) plan.window() << Integer.SIZE
        };
    }

    /** The kernel's argument for its next launch. Each launch marks progress with new numbers, so nothing is reset. */
    long[] argument(boolean zeroes) {
        words[DONE] = zeroes ? 2 * ++launches : 0;
        return words;
    }
}
