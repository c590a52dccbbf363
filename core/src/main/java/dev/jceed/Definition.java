package dev.jceed;

import dev.jceed.internal.lifetime.Lifetime;
import dev.jceed.internal.physics.PhysicsBody;
import dev.jceed.internal.plan.OperatorPlan;
import dev.jceed.internal.plan.Port;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Physics with every field connected, from which an operator is built. One that is derived from another operator shares
 * that one's parameters and bindings.
 *
 * @param wires in the order of the physics' fields
 * @param locations the coordinates of an operator at points
 * @param sources the operators that it is derived from, which must be open whenever it is used
 */
record Definition(
        PhysicsBody physics,
        List<Wire> wires,
        @Nullable Wire locations,
        Parameters parameters,
        List<Lifetime> sources) {
    /** The vector that some passive fields have at present. Fields with one binding share their gather. */
    static final class Binding {
        /** Whether {@link Operator#bind} may replace it. */
        final boolean open;

        CeedVector vector;

        Binding(CeedVector vector, boolean open) {
            this.vector = vector;
            this.open = open;
        }
    }

    /**
     * One connected field.
     *
     * @param restriction null for a weight
     * @param basis null for a pass-through field
     * @param binding null unless the field is passive
     */
    record Wire(
            QFunction.Field field,
            @Nullable Restriction restriction,
            @Nullable Basis basis,
            @Nullable Binding binding) {
        boolean isActive() {
            return restriction != null && binding == null;
        }

        @Override
        public String toString() {
            String kind = restriction == null ? "" : isActive() ? "active " : "passive ";
            return kind + (field.output() ? "output '" : "input '") + field.name() + "': " + field.eval() + " of size "
                    + field.size() + (restriction == null ? "" : "; " + restriction)
                    + (basis == null ? "" : "; " + basis) + (binding == null ? "" : "; " + binding.vector);
        }
    }

    /** The numbers of the active inputs or outputs. */
    List<Integer> active(boolean output) {
        return IntStream.range(0, wires.size())
                .filter(i -> wires.get(i).isActive() && wires.get(i).field.output() == output)
                .boxed()
                .toList();
    }

    boolean hasActive(boolean output) {
        return !active(output).isEmpty();
    }

    /** The same points and parameters with other physics, for an operator that is derived from {@code source}. */
    Definition derive(Lifetime source, PhysicsBody derived, List<Wire> derivedWires) {
        List<Lifetime> all = new ArrayList<>(sources);
        all.add(source);
        return new Definition(derived, List.copyOf(derivedWires), locations, parameters, List.copyOf(all));
    }

    OperatorPlan plan(String label) {
        List<@Nullable Binding> bindings = new ArrayList<>();
        List<Port> ports = new ArrayList<>();
        for (Wire wire : wires) {
            bindings.add(wire.binding);
            ports.add(new Port(
                    ports.size(),
                    wire.field.size(),
                    wire.field.eval().mode(),
                    wire.field.output(),
                    wire.isActive() ? Port.ACTIVE : bindings.indexOf(wire.binding),
                    wire.restriction == null ? null : wire.restriction.map(),
                    wire.basis == null ? null : wire.basis.tables()));
        }
        Restriction points = locations == null ? null : locations.restriction;
        return OperatorPlan.of(label, physics, ports, points == null ? null : points.map());
    }
}
