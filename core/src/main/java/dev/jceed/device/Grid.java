package dev.jceed.device;

import dev.jceed.internal.annotation.CheckReturnValue;

/**
 * The threads of one launch.
 *
 * @param threads the threads of each block
 * @param sharedBytes the dynamic shared memory of each block
 */
public record Grid(Extent blocks, Extent threads, int sharedBytes) {
    /** A count in each of three directions. */
    public record Extent(int x, int y, int z) {
        /** @throws IllegalArgumentException if a count is negative */
        public Extent {
            if (x < 0 || y < 0 || z < 0) {
                throw new IllegalArgumentException("the extent " + x + " x " + y + " x " + z + " is negative");
            }
        }

        /** Whether one of the counts is zero. */
        public boolean isEmpty() {
            return x == 0 || y == 0 || z == 0;
        }
    }

    /** @throws IllegalArgumentException if a block has no threads, or the shared memory is negative */
    public Grid {
        if (threads.isEmpty()) {
            throw new IllegalArgumentException("a block needs at least one thread");
        }
        if (sharedBytes < 0) {
            throw new IllegalArgumentException("the shared memory of " + sharedBytes + " bytes is negative");
        }
    }

    /** A one-dimensional grid with no dynamic shared memory. */
    public static Grid of(int blocks, int threads) {
        return new Grid(new Extent(blocks, 1, 1), new Extent(threads, 1, 1), 0);
    }

    /**
     * The smallest one-dimensional grid that has a thread for each item.
     *
     * @throws IllegalArgumentException if the items are negative, or need 2^31 blocks or more
     */
    public static Grid covering(long items, int threads) {
        long blocks = Math.ceilDiv(items, Math.max(1, threads));
        if (items < 0 || blocks > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("no grid of blocks of " + threads + " covers " + items + " items");
        }
        return of((int) blocks, threads);
    }

    /** This grid, with so much dynamic shared memory for each block. */
    @CheckReturnValue
    public Grid withSharedBytes(int bytes) {
        return new Grid(blocks, threads, bytes);
    }
}
