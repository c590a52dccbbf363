package dev.jceed.internal.fem.solid;

import static dev.jceed.internal.fem.access.ApiAccess.API;

import dev.jceed.fem.Dirichlet;
import dev.jceed.fem.Group;
import dev.jceed.fem.Solid;
import dev.jceed.fem.Space;
import dev.jceed.fem.SpatialFunction;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The fixed components of a {@link Solid}, each with the group that takes its reaction. */
public record Supports(Dirichlet values, List<Support> holds) {
    /** @param group as {@link Group#name} has it */
    record Support(String group, String asGiven, int component, SpatialFunction value) {}

    public Supports(Space space) {
        this(Dirichlet.on(space), List.of());
    }

    public Supports with(String group, int component, SpatialFunction value) {
        Support hold = new Support(values.space().mesh().group(group).name(), group, component, value);
        return new Supports(
                values.withFixedComponent(group, component, value),
                Stream.concat(holds.stream(), Stream.of(hold)).toList());
    }

    public List<String> groups() {
        return holds.stream().map(Support::group).distinct().toList();
    }

    List<SampledFunction> functions() {
        return holds.stream()
                .map(support -> new SampledFunction("the value on " + support.group, support.value))
                .toList();
    }

    /** Each fixed entry under the group whose value holds there, so that the groups' reactions sum to the whole. */
    public Map<String, BitSet> entriesByGroup() {
        Map<String, BitSet> byGroup = new HashMap<>();
        BitSet taken = new BitSet();
        for (Support hold : holds.reversed()) {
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

    /**
     * Refuses an initial displacement that differs from a fixed value by more than rounding. The support would jump, and
     * strain one layer of cells with an energy that grows without bound as the mesh is refined.
     */
    public void checkMetBy(double[] displacement) {
        Space space = values.space();
        double[] given = values.values();
        double largest = API.ranks(space)
                .max(Arrays.stream(displacement).map(Math::abs).max().orElse(0));
        double rounding = 1e-9 * largest + 1e-14 * Math.cbrt(space.mesh().volume());
        Map<String, BitSet> held = entriesByGroup();
        Optional<String> jump = groups().stream()
                .flatMap(group -> held.getOrDefault(group, new BitSet()).stream()
                        .filter(entry -> Math.abs(given[entry] - displacement[entry]) > rounding)
                        .mapToObj(entry -> String.format(
                                Locale.ROOT,
                                "'%s' fixes the displacement in %c to %s at a node whose initial displacement is %s",
                                group,
                                "xyz".charAt(entry % 3),
                                given[entry],
                                displacement[entry])))
                .findFirst();
        API.ranks(space).firstText(jump).ifPresent(words -> {
            throw new IllegalArgumentException(words
                    + ", so the support would jump at time 0, with an energy that depends on the mesh."
                    + " Let the fixed values grow from 0 with a factor, such as fixedFactor(t -> Math.min(t, 1)) or"
                    + " --fix-factor 'min(t,1)', or give an initial displacement that meets them."
                    + " If the jump is meant, give the factor 1");
        });
    }

    /** Describes a rigid-body motion, if these supports allow one. */
    public Optional<String> freedom() {
        return RigidMotion.allowedBy(API.numbering(values.space()), values.entries());
    }
}
