package dev.jceed.testing;

/**
 * A simulated runtime's books at one moment, over all its devices. The components up to {@code queued} say what is
 * live. The others are totals since the test began or since {@link SimulatedRuntime#restartTotals}.
 *
 * @param contexts the retains of CUDA's primary contexts that have not been released
 * @param programs NVRTC's programs; hipRTC's are in another process
 * @param graphs captures in progress, graphs and executable graphs
 * @param bytes of device memory, as they were asked for
 * @param queued the launches and copies that have not run
 * @param allocations of device and of pinned memory
 * @param copies between host and device, counted when they are queued
 * @param deviceWaits the waits for a whole device, of which HIP makes one for each free
 * @param launches the kernels that have run
 * @param graphLaunches how often a graph was queued
 * @param recordedEvents how often an event was recorded on a stream
 * @param calls all native calls but those that name an error
 */
public record Ledger(
        long contexts,
        long buffers,
        long pinnedBuffers,
        long streams,
        long events,
        long modules,
        long programs,
        long graphs,
        long bytes,
        long pinnedBytes,
        long queued,
        long peakBytes,
        long allocations,
        long copies,
        long copiedBytes,
        long deviceWaits,
        long launches,
        long graphLaunches,
        long recordedEvents,
        long calls) {
    static final int COMPONENTS = 20;

    static Ledger of(long[] v) {
        return new Ledger(
                v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8], v[9], v[10], v[11], v[12], v[13], v[14], v[15],
                v[16], v[17], v[18], v[19]);
    }

    /** The buffers, streams, events, modules, programs and graphs that are live. */
    public long handles() {
        return buffers + pinnedBuffers + streams + events + modules + programs + graphs;
    }

    /** Whether no handle is live and no work is queued. An open device alone leaves it empty. */
    public boolean isEmpty() {
        return handles() == 0 && queued == 0;
    }
}
