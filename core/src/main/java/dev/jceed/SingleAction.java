package dev.jceed;

import static java.util.Objects.requireNonNull;

import dev.jceed.Connections.Connection;
import dev.jceed.device.DeviceException;
import dev.jceed.internal.backend.Backend;
import dev.jceed.internal.backend.Executable;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.lifetime.Lifetime;
import dev.jceed.internal.physics.ParameterLayout;
import dev.jceed.internal.plan.OperatorPlan;
import dev.jceed.internal.plan.Slot;
import dev.jceed.internal.plan.Space;
import dev.jceed.internal.plan.Work;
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

    /** By slot; null where it is active. */
    final @Nullable VectorState[] passive;

    private final OperatorPlan plan;
    private final Map<String, Integer> passiveSlots = new LinkedHashMap<>();

    /** By field, its description and its slot, or -1. */
    private final Map<String, Integer> fieldLines = new LinkedHashMap<>();

    private final ParameterLayout layout;
    private final double[] parameters;
    private @Nullable Executable executable;

    /** Checks the passive vectors. {@link #build} must follow. */
    SingleAction(Lifetime life, QFunction physics, Connections connections) {
        this.life = life;
        List<Connection> complete = connections.complete();
        Connections.Locations locations = connections.locations();
        plan = OperatorPlan.of(
                life.toString(),
                physics.physics(),
                Connections.ports(complete),
                locations == null ? null : locations.points().map());
        layout = physics.physics().layout();
        parameters = physics.physics().defaults();
        slots = plan.slots().toArray(Slot[]::new);
        roles = new String[slots.length];
        passive = new VectorState[slots.length];
        for (Space space : plan.whole().spaces()) {
            Connection connection = complete.get(space.ports().getFirst().index());
            CeedVector vector = connection.vector();
            if (vector == null) {
                roles[space.slot()] = space.output() ? "the output" : "the input";
            } else {
                roles[space.slot()] = "field '" + connection.field().name() + "'";
                passiveSlots.put(connection.field().name(), space.slot());
                put(space.slot(), vector);
            }
        }
        complete.forEach(connection -> fieldLines.put(
                connection.toString(),
                passiveSlots.getOrDefault(connection.field().name(), -1)));
        if (locations != null) {
            roles[slots.length - 1] = "the point coordinates";
            put(slots.length - 1, locations.coordinates());
            fieldLines.put("at points: " + locations.points(), slots.length - 1);
        }
    }

    void build(Backend backend) {
        try {
            executable = backend.build(plan, PhysicsException::new, life.scope());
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
        executable().apply(vectors[0], keeps[0]);
    }

    /** Overlaps wait for the apply, so that two fields can swap their vectors. */
    @Override
    public void bind(String field, CeedVector vector) {
        Integer slot = passiveSlots.get(field);
        if (slot == null) {
            throw new IllegalArgumentException(life + " has no passive field '" + field + "'; its passive fields are "
                    + (passiveSlots.isEmpty() ? "none" : "'" + String.join("', '", passiveSlots.keySet()) + "'"));
        }
        put(slot, vector);
    }

    private void put(int slot, CeedVector vector) {
        Operands.check(roles[slot], life, vector.state(), slots[slot], null);
        passive[slot] = vector.state();
    }

    boolean hasParameter(String name) {
        return layout.has(name);
    }

    boolean hasParameters() {
        return parameters.length > 0;
    }

    /** Checks a new value, and returns the step that sets it. */
    Runnable setting(String name, Object value) {
        double[] changed = parameters.clone();
        layout.set(changed, name, value);
        return () -> replaceParameters(changed);
    }

    /** Checks new values, and returns the step that sets them. */
    Runnable setting(Record values) {
        double[] changed = parameters.clone();
        layout.setAll(changed, values);
        return () -> replaceParameters(changed);
    }

    private void replaceParameters(double[] changed) {
        System.arraycopy(changed, 0, parameters, 0, changed.length);
        executable().setParameters(parameters);
    }

    @Override
    public void set(String name, Object value) {
        setting(name, value).run();
    }

    @Override
    public void set(Record values) {
        setting(values).run();
    }

    @Override
    public Record parameters() {
        if (!hasParameters()) {
            throw new IllegalStateException(life + " has no parameters");
        }
        return layout.read(parameters);
    }

    @Override
    public Plan plan() {
        Executable.Description description = executable().description();
        return new Plan(description.tier(), description.reason(), description.source(), description.compiled());
    }

    Cost cost() {
        return new Cost(Work.flops(plan), Work.bytes(plan));
    }

    @Override
    public List<String> describe() {
        List<String> lines = new ArrayList<>();
        lines.add(plan.whole().elements() + " elements with " + plan.whole().totalPoints() + " points in all");
        fieldLines.forEach(
                (line, slot) -> lines.add(slot < 0 ? line : line + "; " + requireNonNull(passive[slot]).life));
        if (hasParameters()) {
            lines.add("parameters: " + layout.text(parameters));
        }
        lines.add("tier " + plan());
        return lines;
    }
}
