package dev.jceed.internal.gpu.source;

import dev.jceed.internal.driver.DeviceProperties;

/**
 * How many elements a block takes, and how many blocks the compiler must leave registers for. The rule was fitted to
 * timings of the bake-off operators on an H100, and scales with a device's limits.
 *
 * @param sharedBudget the bytes that a block may have, padding included, without crowding another block out
 */
record BlockShape(int elements, int residentBlocks, int sharedBudget) {
    /** Small elements do better in small blocks, whose barriers hold fewer of them up. */
    private static final int SMALL_ELEMENT = 16;

    private static final int SMALL_BLOCK = 64;
    private static final int BLOCK = 128;

    /** What the runtime keeps of a multiprocessor's shared memory for each block. */
    static final int RESERVED_BYTES = 1024;

    /**
     * What one element asks of the device.
     *
     * @param heldDoubles the columns that a thread keeps, and the line that it contracts
     * @param streamedDoubles what the physics loads from memory at each point
     * @param operations the size of the physics
     */
    record Demand(int threads, long sharedBytes, int heldDoubles, int streamedDoubles, int operations) {
        private static final int FOR_ADDRESSES = 28;
        private static final int MOST = 255;

        /** Streamed values want several points' loads in flight, and large physics has temporaries of its own. */
        int registers() {
            long streaming = 11L * Math.min(streamedDoubles, 8);
            long temporaries = Math.max(0, operations - 200) / 4;
            return (int) Math.min(MOST, FOR_ADDRESSES + 2L * heldDoubles + streaming + temporaries);
        }
    }

    static BlockShape choose(Demand demand, Variant variant, DeviceProperties device) {
        long bytes = Math.max(1, demand.sharedBytes);
        int wanted = Math.max(1, (demand.threads <= SMALL_ELEMENT ? SMALL_BLOCK : BLOCK) / demand.threads);
        int elements = variant.scale(
                Math.clamp(device.sharedPerBlock() / 2 / bytes, 1, wanted),
                1,
                Math.min(device.sharedPerBlock() / bytes, device.threadsPerBlock() / demand.threads));
        int threads = Math.ceilDiv(elements * demand.threads, device.waveSize()) * device.waveSize();

        double byRegisters = (double) device.registersPerMultiprocessor() / (demand.registers() * threads);
        long byShared = device.sharedPerMultiprocessor() / (elements * (bytes + bytes / 16) + RESERVED_BYTES);
        int byThreads = Math.max(1, device.threadsPerMultiprocessor() / threads);
        int blocks = variant.residentBlocks(
                Math.clamp(Math.min((long) (byRegisters + 0.25), byShared), 1, byThreads),
                Math.min(byShared, byThreads));
        int budget = Math.min(device.sharedPerBlock(), device.sharedPerMultiprocessor() / blocks - RESERVED_BYTES);
        return new BlockShape(elements, blocks, budget);
    }
}
