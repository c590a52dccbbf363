package dev.jceed.internal.gpu.source;

import dev.jceed.internal.driver.DeviceProperties;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An alternative to a fused kernel's default block shape, for tuning. It changes how the work is spread over threads,
 * and not what is computed. Where a device's limits leave no room for it, it gives the nearest kernel that fits.
 *
 * @param doublings how often the block's size is doubled, or if negative, halved
 */
public record Variant(int doublings, Bounds bounds) {
    public static final Variant RULE = new Variant(0, Bounds.RULE);

    private static final int MOST_DOUBLINGS = 2;

    /** NVIDIA's limit. No AMD multiprocessor holds more waves. */
    private static final int MOST_RESIDENT_BLOCKS = 32;

    /** Tighter launch bounds leave a thread fewer registers, and so a multiprocessor more blocks. */
    public enum Bounds {
        RULE,
        NONE,
        LOOSER,
        TIGHTER
    }

    /** Every size of block, with these bounds. */
    public List<Variant> inEachSize() {
        return IntStream.rangeClosed(-MOST_DOUBLINGS, MOST_DOUBLINGS)
                .mapToObj(other -> new Variant(other, bounds))
                .toList();
    }

    /** Every kind of bounds, at this size. */
    public List<Variant> withEachBounds() {
        return Stream.of(Bounds.values())
                .map(other -> new Variant(doublings, other))
                .toList();
    }

    public static List<Variant> all() {
        return RULE.inEachSize().stream()
                .flatMap(sized -> sized.withEachBounds().stream())
                .toList();
    }

    /** Scales the rule's count of threads or elements. It stays within the limits, unless the rule's own does not. */
    int scale(int rule, int least, long most) {
        long scaled = doublings < 0 ? rule >> -doublings : (long) rule << doublings;
        return (int) Math.clamp(scaled, Math.min(least, rule), Math.max(most, rule));
    }

    /** The blocks that the compiler must leave registers for, given how many there is room for otherwise. */
    int residentBlocks(int rule, long room) {
        int blocks =
                switch (bounds) {
                    case RULE -> rule;
                    case NONE -> 1;
                    case LOOSER -> rule * 2 / 3;
                    case TIGHTER -> (int) Math.min(room, Math.ceilDiv(rule * 4, 3));
                };
        return equals(RULE) ? rule : Math.clamp(blocks, 1, MOST_RESIDENT_BLOCKS);
    }

    /** The same for a kernel whose rule sets no bounds. Tighter ones fill half of a multiprocessor's threads. */
    int residentBlocks(int threads, int sharedBytes, DeviceProperties device) {
        int room = Math.min(
                device.threadsPerMultiprocessor() / 2 / threads,
                device.sharedPerMultiprocessor() / (sharedBytes + BlockShape.RESERVED_BYTES));
        return bounds == Bounds.TIGHTER ? Math.clamp(room, 1, MOST_RESIDENT_BLOCKS) : 1;
    }
}
