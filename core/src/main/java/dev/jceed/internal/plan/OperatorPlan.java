package dev.jceed.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.model.TensorBasis;
import dev.jceed.internal.physics.Physics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A checked operator, without its vectors.
 *
 * @param label how messages name the operator; it never reaches generated source
 */
public record OperatorPlan(String label, Physics physics, List<Port> ports, List<Space> spaces, List<Slot> slots) {
    /** Groups the ports, which agree on their elements and points. */
    public static OperatorPlan of(String label, Physics physics, List<Port> ports) {
        record Key(int slot, ElementMap map, @Nullable TensorBasis basis) {}

        List<Slot> slots = new ArrayList<>();
        Map<Key, List<Port>> groups = new LinkedHashMap<>();
        for (Port port : ports) {
            ElementMap map = port.map();
            if (map == null) {
                continue;
            }
            Slot slot = new Slot(port.output(), port.active(), map.length());
            if (!port.active() || !slots.contains(slot)) {
                slots.add(slot);
            }
            groups.computeIfAbsent(new Key(slots.lastIndexOf(slot), map, port.basis()), _ -> new ArrayList<>())
                    .add(port);
        }
        List<Space> spaces = new ArrayList<>();
        groups.forEach((key, members) -> spaces.add(new Space(
                spaces.size(), key.slot, slots.get(key.slot).output(), key.map, key.basis, List.copyOf(members))));
        return new OperatorPlan(label, physics, List.copyOf(ports), List.copyOf(spaces), List.copyOf(slots));
    }

    public long elements() {
        return spaces.getFirst().map().elements();
    }

    /** The quadrature points of one element. */
    public int points() {
        return anyBasis()
                .map(TensorBasis::points)
                .orElse(spaces.getFirst().map().nodes());
    }

    /** One of the bases, which all have the same dimension and quadrature. */
    public Optional<TensorBasis> anyBasis() {
        return ports.stream()
                .map(Port::basis)
                .filter(Objects::nonNull)
                .map(basis -> requireNonNull(basis))
                .findFirst();
    }
}
