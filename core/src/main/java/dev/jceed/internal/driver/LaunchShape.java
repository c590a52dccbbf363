package dev.jceed.internal.driver;

/** The blocks of a grid, the threads of a block, and the bytes of dynamic shared memory that each block gets. */
public record LaunchShape(int gridX, int gridY, int gridZ, int blockX, int blockY, int blockZ, int sharedBytes) {
    /** A one-dimensional grid of one-dimensional blocks. */
    public static LaunchShape linear(int blocks, int threads, int sharedBytes) {
        return new LaunchShape(blocks, 1, 1, threads, 1, 1, sharedBytes);
    }
}
