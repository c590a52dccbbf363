package dev.jceed.internal.physics;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The objects on one path, by id in order of creation. Copies share each object until one of them writes it. */
final class Heap {
    /** One object. Only its heap writes the slots. */
    static final class Entry {
        final ObjectType shape;
        final Datum[] slots;
        /** Whether this may be a copy of an object that something else still refers to. See {@link CarriedState}. */
        final boolean duplicate;

        /** The identity that its heap had when it made this entry. Under any other, a write copies the entry first. */
        private final Object writer;

        private Entry(ObjectType shape, Datum[] slots, boolean duplicate, Object writer) {
            this.shape = shape;
            this.slots = slots;
            this.duplicate = duplicate;
            this.writer = writer;
        }
    }

    private final NavigableMap<Integer, Entry> entries = new TreeMap<>();
    private Object identity = new Object();

    Heap copy() {
        identity = new Object();
        Heap copy = new Heap();
        copy.entries.putAll(entries);
        return copy;
    }

    List<Integer> ids() {
        return List.copyOf(entries.keySet());
    }

    @Nullable
    Entry find(int id) {
        return entries.get(id);
    }

    Entry get(int id) {
        return Objects.requireNonNull(entries.get(id));
    }

    Entry get(Datum.Local object) {
        return get(object.id());
    }

    /** Adds or replaces an object. The heap takes the array over. */
    void put(int id, ObjectType shape, Datum[] slots, boolean duplicate) {
        entries.put(id, new Entry(shape, slots, duplicate, identity));
    }

    void set(int id, int slot, Datum value) {
        Entry entry = get(id);
        if (entry.writer != identity) {
            put(id, entry.shape, entry.slots.clone(), entry.duplicate);
            entry = get(id);
        }
        entry.slots[slot] = value;
    }

    /** Drops the objects from {@code firstId} on to which neither the roots nor an older object lead. */
    void collect(Datum[] roots, int firstId) {
        if (entries.ceilingKey(firstId) == null) {
            return;
        }
        Set<Integer> reached = new HashSet<>();
        Deque<Datum[]> pending = new ArrayDeque<>();
        pending.add(roots);
        entries.headMap(firstId).values().forEach(entry -> pending.add(entry.slots));
        while (!pending.isEmpty()) {
            for (Datum datum : pending.remove()) {
                if (datum instanceof Datum.Scalar) {
                    continue;
                }
                for (Datum option : datum.options()) {
                    if (option instanceof Datum.Local(int id) && id >= firstId && reached.add(id)) {
                        pending.add(get(id).slots);
                    }
                }
            }
        }
        entries.tailMap(firstId).keySet().retainAll(reached);
    }
}
