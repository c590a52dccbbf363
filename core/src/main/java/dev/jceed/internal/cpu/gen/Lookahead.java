package dev.jceed.internal.cpu.gen;

import org.jspecify.annotations.Nullable;

/** Has the sweeps of one batch read through the point data of the next, so that memory works while they compute. */
final class Lookahead {
    private static final long CACHE_LINE = 64;

    /** More would be out of the second cache again before its batch begins. */
    private static final long MOST_BYTES = 256 << 10;

    private int slot;
    private long batches;
    private long batchBytes;
    private final long step;

    /** Takes the largest of the inputs whose batches lie together. All the reads stay within one batch. */
    Lookahead(@Nullable Interleaving[] orders, long reads) {
        for (int i = 0; i < orders.length; i++) {
            Interleaving order = orders[i];
            long bytes = order == null ? 0 : (long) order.lanes() * order.points() * order.components() * Double.BYTES;
            if (order != null && bytes > batchBytes) {
                slot = i;
                batches = order.batches();
                batchBytes = bytes;
            }
        }
        long reach = Math.max(0, Math.min(batchBytes, MOST_BYTES) - Double.BYTES);
        step = Math.min(CACHE_LINE, reach / Math.max(1, reads) / Double.BYTES * Double.BYTES);
    }

    void aim(long index, Batch batch) {
        boolean follows = index + 1 < batches;
        batch.ahead = follows ? batch.targets.addresses[slot] + (index + 1) * batchBytes : batch.scratch;
        batch.aheadStep = follows ? step : 0;
    }
}
