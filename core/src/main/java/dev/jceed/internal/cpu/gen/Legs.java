package dev.jceed.internal.cpu.gen;

import dev.jceed.internal.cpu.bytecode.Raw;
import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.plan.OperatorPlan;
import dev.jceed.internal.plan.Space;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Cuts each range of batches into <i>legs</i>, and brings what a leg newly reaches into the cache just before it: inputs by
 * reading them, and outputs by zeroing them only then.
 */
final class Legs {
    /** With more, what is fetched has left the nearer caches before it is used. */
    private static final int LEGS_IN_A_GRAIN = 3;

    /** In all ranges together, which have equally many. */
    final int count;

    private final Team team;

    /** By slot; null where it would gain nothing. */
    private final @Nullable Frontier[] frontiers;

    Legs(OperatorPlan plan, Batches batches, int ranges, Batch probe, Team team) {
        this.team = team;
        List<Space> spaces = plan.whole().neededSpaces();
        List<Space> listed = spaces.stream()
                .filter(space -> isWorthAFrontier(space.map(), team)
                        && spaces.stream()
                                        .filter(other -> other.slot() == space.slot())
                                        .count()
                                == 1)
                .toList();
        long entries =
                listed.stream().mapToLong(space -> entries(space.map())).max().orElse(0);
        long wanted = Math.min(batches.count, entries * LEGS_IN_A_GRAIN / team.grain);
        int ofRange = Math.clamp(wanted / ranges, 1, Integer.MAX_VALUE / 2 / ranges);
        count = ranges * ofRange;
        frontiers = new Frontier[plan.slots().size()];
        Map<ElementMap, Frontier> known = new HashMap<>();
        for (Space space : listed) {
            frontiers[space.slot()] = known.computeIfAbsent(
                    space.map(), map -> new Frontier((ElementMap.Offsets) map, batches, ranges, ofRange, probe));
        }
    }

    /** A short vector stays in the cache anyway, and one that is hardly used is not worth a list of all its lines. */
    private static boolean isWorthAFrontier(ElementMap map, Team team) {
        return map instanceof ElementMap.Offsets
                && map.length() >= team.grain
                && map.length() <= Math.min(Integer.MAX_VALUE, 2 * entries(map));
    }

    private static long entries(ElementMap map) {
        return map.totalNodes() * map.components();
    }

    /** Zeroes an output, or with {@code mayWait} as much of it as cannot be left to {@link #begin}. */
    void zero(Batch.Targets targets, int slot, long length, boolean mayWait) {
        long address = targets.addresses[slot];
        Frontier frontier = frontiers[slot];
        if (frontier != null && mayWait) {
            frontier.zeroRest(address, team);
            targets.zeroesLate[slot] = true;
        } else {
            team.share(length, (from, to) -> Raw.zero(address + from * Double.BYTES, to - from));
        }
    }

    void begin(int leg, Batch batch) {
        for (int slot = 0; slot < frontiers.length; slot++) {
            Frontier frontier = frontiers[slot];
            if (frontier != null && batch.targets.zeroesLate[slot]) {
                frontier.zero(batch.targets.addresses[slot], leg);
            } else if (frontier != null) {
                batch.prefetched ^= frontier.fetch(batch.targets.addresses[slot], leg);
            }
        }
    }
}
