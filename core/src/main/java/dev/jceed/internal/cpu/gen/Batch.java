package dev.jceed.internal.cpu.gen;

/**
 * The elements that one thread is working on, one a lane. Lanes that are left over repeat the last element, so that physics
 * sees only real points.
 */
final class Batch {
    /** The address of this thread's {@link Scratch}. */
    final long scratch;

    final Targets targets;
    final long[] elements;

    /** By lane, the first of the element's points that it has, and how many. */
    final int[] firsts;

    final int[] counts;

    /** Where the physics finds the point data that it may read in place. */
    final long[] streams;

    /** Its place among the operator's batches. */
    long index;

    /** The lanes that are not repeats. */
    int used;

    /** The most points of any lane. */
    int points;

    /** Whether the lanes hold whole, consecutive elements, and none is left over. */
    boolean regular;

    /** The range of batches that this one belongs to. */
    int range;

    /** Whether some of its sums go through the {@link DeferredSums}. */
    boolean defersSums;

    /** The code of the first fault in the physics, or 0. */
    int fault;

    /** The XOR of what prefetching has read, kept only so that the JIT does not remove the loads. */
    long prefetched;

    /** The vectors of the apply that is running, by slot. All threads share it. */
    static final class Targets {
        final long[] addresses;

        /** Whether an output's entries are stored rather than added. */
        final boolean[] stores;

        /** Whether an output is zeroed by the {@link PrefetchSchedule} as they go. */
        final boolean[] zeroesLate;

        /** Whether an input is in the order of its {@link Interleaving}. */
        final boolean[] interleaved;

        Targets(int slots) {
            interleaved = new boolean[slots];
            addresses = new long[slots];
            stores = new boolean[slots];
            zeroesLate = new boolean[slots];
        }
    }

    Batch(long scratch, Targets targets, int lanes, int streams) {
        this.scratch = scratch;
        this.targets = targets;
        elements = new long[lanes];
        firsts = new int[lanes];
        counts = new int[lanes];
        this.streams = new long[streams];
    }
}
