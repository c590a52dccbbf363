package dev.jceed.fem;

import dev.jceed.internal.fem.solid.RigidMotion;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The fixed components of a {@link Solid}, each with the group that takes its reaction. */
record Supports(Dirichlet values, List<Hold> holds) {
    /** @param group as {@link Group#name} has it */
    record Hold(String group, String asGiven, int component) {}

    Supports(Space space) {
        this(Dirichlet.on(space), List.of());
    }

    Supports with(String group, int component, SpatialFunction value) {
        Hold hold = new Hold(values.space().mesh().group(group).name(), group, component);
        return new Supports(
                values.withFixedComponent(group, component, value),
                Stream.concat(holds.stream(), Stream.of(hold)).toList());
    }

    List<String> groups() {
        return holds.stream().map(Hold::group).distinct().toList();
    }

    /** Each fixed entry under the group whose value holds there, so that the groups' reactions sum to the whole. */
    Map<String, BitSet> entriesByGroup() {
        Map<String, BitSet> byGroup = new HashMap<>();
        BitSet taken = new BitSet();
        for (Hold hold : holds.reversed()) {
            BitSet own = byGroup.computeIfAbsent(hold.group, _ -> new BitSet());
            for (int node : values.space().nodes(hold.asGiven)) {
                int entry = 3 * node + hold.component;
                if (!taken.get(entry)) {
                    taken.set(entry);
                    own.set(entry);
                }
            }
        }
        return byGroup;
    }

    /** Words for a motion that strains nothing, if these allow one. */
    Optional<String> freedom() {
        return RigidMotion.allowedBy(values.space().numbering(), values.entries());
    }
}
