package dev.jceed.internal.physics;

import static dev.jceed.internal.physics.Datum.Special.NONE;

import dev.jceed.internal.ir.Type;
import dev.jceed.internal.ir.Value;
import dev.jceed.internal.ir.Value.Variable;
import dev.jceed.internal.physics.Datum.Local;
import dev.jceed.internal.physics.Datum.Scalar;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What changes from one trip of a loop to the next, as variables of the IR.
 *
 * <p>A number that changes becomes a variable. A reference that changes becomes a choice among the older objects that
 * it may be, and one placeholder for each type of object that an earlier trip may have made. At the back edge such an
 * object is copied into its placeholder. If two places hold one object, the two copies are duplicates: they can be read,
 * but a store or a test of identity would tell them from the original, and is refused.
 */
final class CarriedState {
    private static final int FRAME = -1;
    private static final int MAX_NESTING = 8;

    /** A slot of the frame, or of an object that is older than the loop. */
    private record Place(int object, int slot) {
        Datum in(JvmState state) {
            if (object == FRAME) {
                return state.slots[slot];
            }
            Heap.Entry entry = state.heap.find(object);
            return entry == null ? NONE : entry.slots[slot];
        }
    }

    /** All that a place has been seen to hold: a number of some type, or references. */
    private static final class Contents {
        @Nullable
        Type number;

        final List<Datum> older = new ArrayList<>();
        final Map<ObjectType, Placeholder> made = new LinkedHashMap<>();

        int optionCount() {
            return older.size() + made.size();
        }
    }

    private static final class Placeholder {
        final int id;
        final List<Contents> slots;
        boolean duplicate;

        Placeholder(int id, int size) {
            this.id = id;
            slots = Stream.generate(Contents::new).limit(size).toList();
        }
    }

    private final Execution execution;
    private final JvmState entry;
    private final Map<Place, Contents> places = new LinkedHashMap<>();
    private final List<Variable> variables = new ArrayList<>();
    private boolean widened;

    CarriedState(Execution execution, JvmState entry) {
        this.execution = execution;
        this.entry = entry;
    }

    static Refusal growing() {
        return new Refusal(
                "a loop that builds an ever larger structure of objects",
                "Keep the loop's state in doubles, records, or arrays made before the loop");
    }

    /** The variables of the last {@link #open()}. */
    List<Variable> variables() {
        return variables;
    }

    /** The state at the start of any trip, as far as is known, with new variables. */
    JvmState open() {
        variables.clear();
        JvmState head = entry.copy();
        places.forEach((place, contents) -> {
            Datum datum = open(contents, head.heap);
            if (place.object() == FRAME) {
                head.slots[place.slot()] = datum;
            } else {
                head.heap.set(place.object(), place.slot(), datum);
            }
        });
        return head;
    }

    private Datum open(Contents contents, Heap heap) {
        if (contents.number != null) {
            variables.add(execution.builder.variable(contents.number));
            return new Scalar(variables.getLast());
        }
        List<Datum> options = new ArrayList<>(contents.older);
        contents.made.forEach((shape, placeholder) -> {
            Datum[] slots =
                    placeholder.slots.stream().map(slot -> open(slot, heap)).toArray(Datum[]::new);
            heap.put(placeholder.id, shape, slots, placeholder.duplicate);
            options.add(new Local(placeholder.id));
        });
        if (options.size() < 2) {
            return options.isEmpty() ? NONE : options.getFirst();
        }
        variables.add(execution.builder.variable(Type.INT));
        execution.builder.ranges().assume(variables.getLast(), 0, options.size() - 1);
        return new Datum.Choice(variables.getLast(), options);
    }

    /** What a state gives each variable, in the order of {@link #variables()}. */
    List<Value> valuesIn(JvmState state) {
        List<Value> values = new ArrayList<>();
        places.forEach((place, contents) -> collect(contents, place.in(state), state.heap, values));
        return values;
    }

    private void collect(Contents contents, Datum datum, Heap heap, List<Value> values) {
        if (contents.number != null) {
            values.add(datum == NONE ? new Value.Unused(contents.number) : datum.value());
            return;
        }
        contents.made.forEach((shape, placeholder) -> {
            for (int i = 0; i < placeholder.slots.size(); i++) {
                int slot = i;
                Datum held = execution.selects.mapAnywhere(datum, option -> {
                    Heap.Entry copied = copied(option, heap);
                    return copied != null && copied.shape.equals(shape) ? copied.slots[slot] : NONE;
                });
                collect(placeholder.slots.get(i), held, heap, values);
            }
        });
        if (contents.optionCount() > 1) {
            Datum index = execution.selects.mapAnywhere(datum, option -> {
                Heap.Entry copied = copied(option, heap);
                int position = copied == null
                        ? contents.older.indexOf(option)
                        : contents.older.size()
                                + List.copyOf(contents.made.keySet()).indexOf(copied.shape);
                return option == NONE ? NONE : Scalar.ofInt(position);
            });
            values.add(index == NONE ? new Value.Unused(Type.INT) : index.value());
        }
    }

    /**
     * Generalises the loop variables so that they also cover the state at the back edge. Returns true if that changed them.
     *
     * @param wholeArrays whether to carry a whole array when one element changes. A value that moves one element a trip
     *     would otherwise take a round for each.
     */
    boolean widen(JvmState head, JvmState back, boolean wholeArrays) {
        widened = false;
        findChanges(FRAME, head.slots, back.slots, false);
        for (int id : entry.heap.ids()) {
            Heap.Entry after = back.heap.find(id);
            if (after != null && after != head.heap.get(id)) {
                findChanges(
                        id,
                        head.heap.get(id).slots,
                        after.slots,
                        wholeArrays && after.shape instanceof ObjectType.Array);
            }
        }
        for (JvmState state : List.of(entry, back)) {
            Map<Datum, Placeholder> copies = new HashMap<>();
            places.forEach((place, contents) -> absorb(contents, place.in(state), state.heap, copies, 0));
        }
        return widened;
    }

    private void findChanges(int object, Datum[] before, Datum[] after, boolean all) {
        for (int i = 0; i < before.length; i++) {
            if (!before[i].equals(after[i]) && !places.containsKey(new Place(object, i))) {
                widened = true;
                for (int slot = all ? 0 : i; slot < (all ? before.length : i + 1); slot++) {
                    places.putIfAbsent(new Place(object, slot), new Contents());
                }
            }
        }
    }

    private void absorb(Contents contents, Datum datum, Heap heap, Map<Datum, Placeholder> copies, int depth) {
        if (datum instanceof Scalar) {
            contents.number = datum.value().type();
            return;
        }
        for (Datum option : datum.options()) {
            Heap.Entry copied = copied(option, heap);
            if (copied == null) {
                if (option != NONE && !contents.older.contains(option)) {
                    contents.older.add(option);
                    widened = true;
                }
                continue;
            }
            if (depth == MAX_NESTING) {
                throw growing();
            }
            if (copied.shape instanceof ObjectType.Scratch) {
                throw new Refusal(
                        "a long array that one trip of a loop makes and the next reads",
                        "Make the array before the loop, and copy into it");
            }
            Placeholder placeholder = contents.made.computeIfAbsent(copied.shape, _ -> {
                widened = true;
                return new Placeholder(execution.newId(), copied.slots.length);
            });
            Placeholder other = copies.put(option, placeholder);
            if (other != null && other != placeholder) {
                markDuplicate(other);
                markDuplicate(placeholder);
            } else if (copied.duplicate || copied.shape.type().isRecord()) {
                markDuplicate(placeholder);
            }
            for (int i = 0; i < copied.slots.length; i++) {
                absorb(placeholder.slots.get(i), copied.slots[i], heap, copies, depth + 1);
            }
        }
    }

    private void markDuplicate(Placeholder placeholder) {
        widened |= !placeholder.duplicate;
        placeholder.duplicate = true;
    }

    /** The object, if it travels by value: one that a trip made, or any record, which saves a choice at each read. */
    private Heap.@Nullable Entry copied(Datum option, Heap heap) {
        return option instanceof Local local
                        && (entry.heap.find(local.id()) == null
                                || heap.get(local).shape.type().isRecord())
                ? heap.get(local)
                : null;
    }
}
