package dev.jceed.internal.gpu.source;

import dev.jceed.internal.driver.DeviceProperties;

/**
 * How many elements a block takes, and how many blocks the compiler must leave registers for.
 *
 * @param sharedBudget the bytes that a block may have, padding included, without crowding another block out
 */
record BlockShape(int elements, int residentBlocks, int sharedBudget) {
    private static final int TARGET_THREADS = 128;
    private static final int MOST_REGISTERS = 255;

    /** What the runtime keeps of a multiprocessor's shared memory for each block. */
    private static final int RESERVED_BYTES = 1024;

    /**
     * What one element asks of the device.
     *
     * @param doubles an estimate of the doubles that a thread has in registers at once
     */
    record Demand(int threads, long sharedBytes, int doubles) {}

    static BlockShape choose(Demand demand, DeviceProperties device) {
        long perElement = Math.max(1, demand.sharedBytes);
        int elements =
                Math.clamp(device.sharedPerBlock() / 2 / perElement, 1, Math.max(1, TARGET_THREADS / demand.threads));
        int threads = Math.ceilDiv(elements * demand.threads, device.waveSize()) * device.waveSize();
        int registers = Math.min(MOST_REGISTERS, 2 * demand.doubles + 24);
        long byRegisters = device.registersPerMultiprocessor() / (registers * threads);
        long byShared = device.sharedPerMultiprocessor() / (elements * perElement * 9 / 8 + RESERVED_BYTES);
        int blocks = Math.clamp(
                Math.min(byRegisters, byShared), 1, Math.max(1, device.threadsPerMultiprocessor() / threads));
        int budget = Math.min(device.sharedPerBlock(), device.sharedPerMultiprocessor() / blocks - RESERVED_BYTES);
        return new BlockShape(elements, blocks, budget);
    }
}
