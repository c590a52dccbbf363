package dev.jceed.internal.gpu.source;

import dev.jceed.internal.driver.DeviceProperties;

/**
 * How many elements a block takes, and how many blocks the compiler must leave registers for. The rule was fitted to
 * timings of the bake-off operators on an H100, and scales with a device's limits.
 *
 * @param sharedBudget the bytes that a block may have, padding included, without crowding another block out
 */
record BlockShape(int elements, int residentBlocks, int sharedBudget) {
    private static final int SMALL_ELEMENT = 16;
    private static final int BLOCK = 128;

    /** A multiprocessor's registers are in this many files, and a wave's all lie in one. */
    private static final int REGISTER_FILES = 4;

    /** What the runtime keeps of a multiprocessor's shared memory for each block. */
    static final int RESERVED_BYTES = 1024;

    /**
     * What a thread keeps while the physics runs, in doubles.
     *
     * @param columns of its fields, and the line that it contracts
     * @param corners of multilinear fields
     * @param streamed what the physics loads from memory at each point
     * @param derived the components that are differentiated at the points
     */
    record Held(int columns, int corners, int streamed, int derived) {}

    /**
     * What one element asks of the device.
     *
     * @param sweeps whether nodes go through tiles
     * @param operations the size of the physics
     */
    record Demand(int threads, long sharedBytes, boolean sweeps, Held held, int operations) {
        private static final int FOR_ADDRESSES = 24;
        private static final int FEWEST = 60;
        private static final int MOST = 255;

        /** What the compiler wants so as to have several loads in flight, and no fewer than hold everything. */
        int registers() {
            double wanted = held.derived == 0
                    ? 3.0 * (held.columns + held.streamed - 1) + 1.5 * held.corners
                    : Math.max(88, 64 + 1.5 * (held.columns + held.streamed) + 7.0 * held.derived);
            double needed = FOR_ADDRESSES + 2.0 * (held.columns + held.corners);
            double temporaries = Math.max(0, operations - 200) / 4.0;
            return (int) Math.clamp(Math.max(wanted, needed) + temporaries, FEWEST, MOST);
        }

        /**
         * The threads wanted in a block. In a small block, fewer elements wait at each barrier. A large block sums more
         * shared nodes before it scatters, which pays in a light kernel, and leaves fewer lanes idle, which pays in one
         * that loads no point data.
         */
        int blockThreads(int waveSize) {
            if (threads <= SMALL_ELEMENT) {
                return sweeps ? BLOCK : BLOCK / 2;
            }
            boolean fuller = held.streamed == 0 && busy(2 * BLOCK, waveSize) > busy(BLOCK, waveSize) + 0.1;
            return sweeps && (held.derived == 0 || fuller) ? 2 * BLOCK : BLOCK;
        }

        private double busy(int blockThreads, int waveSize) {
            int used = Math.max(1, blockThreads / threads) * threads;
            return (double) used / (Math.ceilDiv(used, waveSize) * waveSize);
        }
    }

    static BlockShape choose(Demand demand, Variant variant, DeviceProperties device) {
        long bytes = Math.max(1, demand.sharedBytes);
        int wanted = Math.max(1, demand.blockThreads(device.waveSize()) / demand.threads);
        int elements = variant.scale(
                Math.clamp(device.sharedPerBlock() / 2 / bytes, 1, wanted),
                1,
                Math.min(device.sharedPerBlock() / bytes, device.threadsPerBlock() / demand.threads));
        int waves = Math.ceilDiv(elements * demand.threads, device.waveSize());

        int wavesPerFile =
                device.registersPerMultiprocessor() / REGISTER_FILES / (demand.registers() * device.waveSize());
        double fit = (double) REGISTER_FILES * wavesPerFile / waves;
        // With so few blocks, one more gains more than a few spilled registers cost.
        long byRegisters = fit < 3 ? Math.round(fit) : (long) fit;
        long byShared = device.sharedPerMultiprocessor() / (elements * (bytes + bytes / 16) + RESERVED_BYTES);
        int byThreads = Math.max(1, device.threadsPerMultiprocessor() / (waves * device.waveSize()));
        int blocks = variant.residentBlocks(
                Math.clamp(Math.min(byRegisters, byShared), 1, byThreads), Math.min(byShared, byThreads));
        int budget = Math.min(device.sharedPerBlock(), device.sharedPerMultiprocessor() / blocks - RESERVED_BYTES);
        return new BlockShape(elements, blocks, budget);
    }
}
