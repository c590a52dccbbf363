package dev.jceed;

import static java.util.Objects.requireNonNull;

import dev.jceed.VectorState.Access;
import dev.jceed.internal.backend.Accumulation;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.lifetime.Lifetime;
import dev.jceed.internal.plan.OperatorPlan;
import dev.jceed.internal.plan.Slot;
import dev.jceed.internal.plan.Space;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The vectors of an operator, by slot, and the checks that come before each apply. A check allocates nothing. */
final class Operands {
    private final Lifetime operator;
    private final Slot[] slots;

    /** How messages name each slot. */
    private final String[] roles;

    private final Map<String, Integer> passiveSlots = new LinkedHashMap<>();
    private final @Nullable VectorState[] vectors;
    private final Storage[] storages;
    private int activeInput = -1;
    private int activeOutput = -1;

    Operands(Lifetime operator, OperatorPlan plan, List<Connections.Connection> connections) {
        this.operator = operator;
        slots = plan.slots().toArray(Slot[]::new);
        roles = new String[slots.length];
        vectors = new VectorState[slots.length];
        storages = new Storage[slots.length];
        for (Space space : plan.spaces()) {
            int slot = space.slot();
            Connections.Connection connection =
                    connections.get(space.ports().getFirst().index());
            CeedVector passive = connection.vector();
            if (passive != null) {
                roles[slot] = "field '" + connection.field().name() + "'";
                passiveSlots.put(connection.field().name(), slot);
                put(slot, passive);
            } else if (space.output()) {
                roles[slot] = "the output";
                activeOutput = slot;
            } else {
                roles[slot] = "the input";
                activeInput = slot;
            }
        }
        checkOverlaps();
    }

    /** Overlaps wait for the apply, so that two fields can swap their vectors. */
    void bind(String field, CeedVector vector) {
        Integer slot = passiveSlots.get(field);
        if (slot == null) {
            throw new IllegalArgumentException(operator + " has no passive field '" + field
                    + "'; its passive fields are "
                    + (passiveSlots.isEmpty() ? "none" : "'" + String.join("', '", passiveSlots.keySet()) + "'"));
        }
        put(slot, vector);
    }

    private void put(int slot, CeedVector vector) {
        check(slot, vector.state(), null);
        if (vector.length() != slots[slot].length()) {
            throw new IllegalArgumentException(
                    roles[slot] + " of " + operator + " needs " + slots[slot].length() + " entries, but got " + vector);
        }
        vectors[slot] = vector.state();
    }

    /** Checks everything about an apply, and returns its vectors. {@link #dropActive} must follow. */
    Storage[] prepare(@Nullable CeedVector input, @Nullable CeedVector output, Accumulation accumulation) {
        if ((input == null) != (activeInput < 0) || (output == null) != (activeOutput < 0)) {
            throw new IllegalArgumentException(
                    operator + " has " + (activeInput < 0 ? "no" : "an") + " active input and "
                            + (activeOutput < 0 ? "no" : "an") + " active output, so call " + fittingCall());
        }
        if (input != null) {
            put(activeInput, input);
        }
        if (output != null) {
            put(activeOutput, output);
        }
        checkOverlaps();
        for (int i = 0; i < slots.length; i++) {
            VectorState vector = requireNonNull(vectors[i]);
            Access written = accumulation.keeps(slots[i]) ? Access.MODIFY : Access.WRITE;
            check(i, vector, slots[i].output() ? written : Access.READ);
            storages[i] = vector.storage;
        }
        return storages;
    }

    private String fittingCall() {
        if (activeInput < 0) {
            return activeOutput < 0 ? "apply()" : "applyTo(output) or addTo(output)";
        }
        return activeOutput < 0 ? "applyFrom(input)" : "apply(input, output) or add(input, output)";
    }

    void dropActive() {
        if (activeInput >= 0) {
            vectors[activeInput] = null;
        }
        if (activeOutput >= 0) {
            vectors[activeOutput] = null;
        }
        Arrays.fill(storages, null);
    }

    private void check(int slot, VectorState vector, @Nullable Access access) {
        try {
            vector.life.checkUsableBy(operator);
            if (access != null) {
                vector.check(access);
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(roles[slot] + " of " + operator + ": " + e.getMessage(), e);
        } catch (IllegalStateException e) {
            throw new IllegalStateException(roles[slot] + " of " + operator + ": " + e.getMessage(), e);
        }
    }

    /** Passive outputs may share a vector, and are then summed. Nothing else that is written may overlap anything. */
    private void checkOverlaps() {
        for (int i = 0; i < slots.length; i++) {
            VectorState written = vectors[i];
            for (int j = 0; written != null && slots[i].output() && j < slots.length; j++) {
                VectorState other = vectors[j];
                if (j == i || other == null || !written.overlaps(other)) {
                    continue;
                }
                if (!(written.equals(other) && slots[j].output() && !slots[i].active() && !slots[j].active())) {
                    throw new IllegalArgumentException(roles[i] + " of " + operator + " overlaps " + roles[j] + ": "
                            + (written.equals(other)
                                    ? "both are " + written.life
                                    : written.life + " and " + other.life + " have the same memory")
                            + "; an apply needs separate memory for what it writes");
                }
            }
        }
    }
}
