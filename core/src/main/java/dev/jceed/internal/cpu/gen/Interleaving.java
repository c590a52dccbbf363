package dev.jceed.internal.cpu.gen;

import dev.jceed.internal.cpu.HostStorage;
import dev.jceed.internal.cpu.bytecode.PackMover;
import dev.jceed.internal.cpu.bytecode.Raw;
import dev.jceed.internal.model.ElementMap;
import java.util.Optional;

/**
 * The order in which point data is read fastest: each full batch as {@code [point][component][lane]}, one stream of packs.
 * A batch takes the same bytes in both orders, so the change needs no second copy of the vector.
 */
record Interleaving(
        Team team, long batches, int lanes, int points, int components, long pointStride, long componentStride)
        implements HostStorage.Order {
    /** Of one batch. A change of order takes 8 bytes of the heap for each, on each thread. */
    private static final int MOST_ENTRIES = 1 << 19;

    /** For a strided map of whole elements. Empty unless each element's entries lie together. */
    static Optional<Interleaving> of(ElementMap map, int lanes, Team team) {
        long size = (long) map.nodes() * map.components();
        if (lanes == 1
                || map.components() > PackMover.MOST_COMPONENTS
                || size * lanes > MOST_ENTRIES
                || !map.isInjective()
                || map.position(1, 0, 0) != size
                || map.position(0, map.nodes() - 1, map.components() - 1) != size - 1) {
            return Optional.empty();
        }
        return Optional.of(new Interleaving(
                team,
                map.elements() / lanes,
                lanes,
                map.nodes(),
                map.components(),
                map.position(0, 1, 0),
                map.position(0, 0, 1)));
    }

    @Override
    public void enter(long address) {
        convert(address, true);
    }

    @Override
    public void leave(long address) {
        convert(address, false);
    }

    private void convert(long address, boolean enters) {
        int size = lanes * points * components;
        // By place in this order, the place in the plain one.
        int[] plain = new int[size];
        for (int i = 0; i < size; i++) {
            int pack = i / lanes;
            plain[i] = (int) ((long) (i % lanes) * points * components
                    + pack / components * pointStride
                    + pack % components * componentStride);
        }
        int tasks = Math.clamp(batches, 1, team.tasksFor(batches * size));
        // All memory is taken first, since a change that stopped half-way would leave the vector in neither order.
        long[][] held = new long[Math.min(team.size, tasks)][size];
        team.run(tasks, (task, member) -> {
            for (long batch = batches * task / tasks, end = batches * (task + 1) / tasks; batch < end; batch++) {
                convert(address + batch * size * Double.BYTES, plain, held[member], enters);
            }
        });
    }

    private static void convert(long start, int[] plain, long[] held, boolean enters) {
        for (int i = 0; i < held.length; i++) {
            held[enters ? i : plain[i]] = Raw.getLong(start + (long) i * Double.BYTES);
        }
        for (int i = 0; i < held.length; i++) {
            Raw.setLong(start + (long) i * Double.BYTES, held[enters ? plain[i] : i]);
        }
    }
}
