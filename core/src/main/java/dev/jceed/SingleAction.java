package dev.jceed;

import static java.util.Objects.requireNonNull;

import dev.jceed.Definition.Binding;
import dev.jceed.Definition.Wire;
import dev.jceed.device.DeviceException;
import dev.jceed.internal.backend.Backend;
import dev.jceed.internal.backend.Composition;
import dev.jceed.internal.backend.Executable;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.lifetime.Lifetime;
import dev.jceed.internal.plan.FieldSpace;
import dev.jceed.internal.plan.OperatorPlan;
import dev.jceed.internal.plan.Slot;
import dev.jceed.internal.plan.WorkEstimate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One piece of physics with its fields connected: its passive vectors, its parameters and its executable. */
final class SingleAction implements Action {
    final Lifetime life;
    final Slot[] slots;

    /** By slot, how messages name it. */
    final String[] roles;

    final Definition definition;
    final OperatorPlan plan;

    /** By slot; null where it is active. */
    private final @Nullable Binding[] bindings;

    private final Map<String, Integer> passiveSlots = new LinkedHashMap<>();
    private final Parameters parameters;
    private @Nullable Executable executable;
    private @Nullable Composition composition;

    /** The parameters that the executable has; none at first. */
    private double[] delivered = {};

    /** {@link #build} must follow. */
    SingleAction(Lifetime life, Definition definition) {
        this.life = life;
        this.definition = definition;
        plan = definition.plan(life.toString());
        parameters = definition.parameters();
        slots = plan.slots().toArray(Slot[]::new);
        roles = new String[slots.length];
        bindings = new Binding[slots.length];
        for (FieldSpace space : plan.whole().spaces()) {
            Wire wire = definition.wires().get(space.ports().getFirst().index());
            Binding binding = wire.binding();
            bindings[space.slot()] = binding;
            roles[space.slot()] = binding != null
                    ? "field '" + wire.field().name() + "'"
                    : space.output() ? "the output" : "the input";
            if (binding != null && binding.open) {
                passiveSlots.put(wire.field().name(), space.slot());
            }
        }
        Wire locations = definition.locations();
        if (locations != null) {
            roles[slots.length - 1] = "the point coordinates";
            bindings[slots.length - 1] = locations.binding();
        }
    }

    /** The vector that a slot has at present; null if it is active. */
    @Nullable
    VectorState passive(int slot) {
        Binding binding = bindings[slot];
        return binding == null ? null : binding.vector.state();
    }

    /** Hands the executable any parameters that were set since its last apply, through this operator or another. */
    @SuppressWarnings("ReferenceEquality")
    void deliverParameters() {
        if (delivered != parameters.values) {
            delivered = parameters.values;
            executable().setParameters(delivered);
        }
    }

    void build(Backend backend) {
        try {
            executable = backend.build(plan, PhysicsException::new, life.scope());
            composition = backend.compose(plan.label(), List.of(executable), true, life.scope());
        } catch (DeviceException e) {
            throw new DeviceException("cannot build " + life + ": " + e.getMessage(), e);
        }
    }

    Executable executable() {
        return requireNonNull(executable);
    }

    @Override
    public List<SingleAction> terms() {
        return List.of(this);
    }

    @Override
    public void apply(Storage[][] vectors, boolean[][] keeps) {
        deliverParameters();
        requireNonNull(composition).apply(vectors, keeps);
    }

    /** Overlaps wait for the apply, so that two fields can swap their vectors. */
    @Override
    public void bind(String field, CeedVector vector) {
        Integer slot = passiveSlots.get(field);
        if (slot == null) {
            throw new IllegalArgumentException(life + " has no passive field '" + field + "'; its passive fields are "
                    + (passiveSlots.isEmpty() ? "none" : "'" + String.join("', '", passiveSlots.keySet()) + "'"));
        }
        Operands.check(roles[slot], life, vector.state(), slots[slot], null);
        requireNonNull(bindings[slot]).vector = vector;
    }

    boolean hasParameter(String name) {
        return parameters.layout.has(name);
    }

    boolean hasParameters() {
        return parameters.values.length > 0;
    }

    @Override
    public void set(String name, Object value) {
        parameters.setting(name, value).run();
    }

    @Override
    public void set(Record values) {
        parameters.setting(values).run();
    }

    @Override
    public Record parameters() {
        if (!hasParameters()) {
            throw new IllegalStateException(life + " has no parameters");
        }
        return parameters.layout.read(parameters.values);
    }

    @Override
    public Plan plan() {
        Executable.Description description = executable().description();
        return new Plan(description.tier(), description.reason(), description.source(), description.compiled());
    }

    Cost cost() {
        return new Cost(WorkEstimate.flops(plan), WorkEstimate.bytes(plan));
    }

    @Override
    public List<String> describe() {
        List<String> lines = new ArrayList<>();
        lines.add(plan.whole().elements() + " elements with " + plan.whole().totalPoints() + " points in all");
        definition.wires().forEach(wire -> lines.add(wire.toString()));
        Wire locations = definition.locations();
        if (locations != null) {
            lines.add("at points: " + locations.restriction() + "; " + requireNonNull(locations.binding()).vector);
        }
        if (hasParameters()) {
            lines.add("parameters: " + parameters.layout.text(parameters.values));
        }
        lines.add("tier " + plan());
        return lines;
    }
}
