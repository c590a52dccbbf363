package dev.jceed.internal.physics;

import dev.jceed.internal.ir.Dependence;
import dev.jceed.internal.ir.Op;
import dev.jceed.internal.ir.Statement;
import dev.jceed.internal.ir.Type;
import dev.jceed.internal.ir.Value;
import dev.jceed.internal.physics.Paths.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Watches the first trip of every loop, to find each {@link EarlyExit}. The IR cannot tell, since a short loop is
 * unrolled, and in a long one the first trip looks like any other.
 */
final class FirstIterations {
    private static final int MAX_NESTING = 4;

    /** A number before the loop, where the first trip leaves the loop, and where that trip repeats. */
    private record Change(String location, Value repeats, Value start, Value exit, Value next) {}

    private final List<Change> changes = new ArrayList<>();

    /** Notes the numbers that a first trip changes, if it can both repeat and leave. */
    void observe(String location, JvmState start, Path back, Path leaving) {
        JvmState exit = leaving.state().copy();
        exit.collectGarbage();
        Trip trip = new Trip(location, back.guard(), start.heap, exit.heap, back.state().heap, changes);
        trip.compare(start.slots, exit.slots, back.state().slots, 0);
        for (int id : start.heap.ids()) {
            trip.compare(id, id, id, MAX_NESTING);
        }
    }

    /** The early exits, given every statement that was ever built. */
    List<EarlyExit> earlyExits(List<Statement> history) {
        if (changes.isEmpty()) {
            return List.of();
        }
        Map<Value, List<Value>> options = options(history);
        Dependence fields = Dependence.ofFields(history);
        return changes.stream()
                .filter(change -> change.exit().equals(change.start())
                        || (mayBe(change.exit(), change.start(), options)
                                && !mayBe(change.next(), change.start(), options)))
                .map(change ->
                        new EarlyExit(change.location(), set(fields, change.repeats()), set(fields, change.next())))
                .distinct()
                .toList();
    }

    private static Set<Integer> set(Dependence fields, Value value) {
        return fields.of(value).stream().boxed().collect(Collectors.toUnmodifiableSet());
    }

    /** For each value that is a choice, what it chooses among. */
    private static Map<Value, List<Value>> options(List<Statement> history) {
        Map<Value, List<Value>> options = new HashMap<>();
        for (Statement statement : history) {
            if (statement instanceof Statement.Compute compute && compute.op() == Op.SELECT) {
                options.put(compute.result(), compute.operands().subList(1, 3));
            } else if (statement instanceof Statement.Branch branch) {
                for (int i = 0; i < branch.results().size(); i++) {
                    options.put(branch.results().get(i), branch.options(i));
                }
            }
        }
        return options;
    }

    private static boolean mayBe(Value value, Value wanted, Map<Value, List<Value>> options) {
        Set<Value> seen = new HashSet<>();
        Deque<Value> pending = new ArrayDeque<>(List.of(value));
        while (!pending.isEmpty() && !seen.contains(wanted)) {
            Value next = pending.remove();
            if (seen.add(next)) {
                pending.addAll(options.getOrDefault(next, List.of()));
            }
        }
        return seen.contains(wanted);
    }

    /** Compares the heaps before the loop, where its first trip leaves and where it repeats, and lists what changed. */
    private record Trip(String location, Value repeats, Heap atStart, Heap atExit, Heap atNext, List<Change> changes) {

        void compare(int start, int exit, int next, int depth) {
            Heap.Entry a = atStart.find(start);
            Heap.Entry b = atExit.find(exit);
            Heap.Entry c = atNext.find(next);
            if (a != null && b != null && c != null) {
                compare(a.slots, b.slots, c.slots, depth);
            }
        }

        void compare(Datum[] start, Datum[] exit, Datum[] next, int depth) {
            for (int i = 0; i < Math.min(start.length, Math.min(exit.length, next.length)); i++) {
                if (start[i].equals(next[i])) {
                    continue;
                }
                if (isReal(start[i]) && isReal(exit[i]) && isReal(next[i])) {
                    changes.add(new Change(location, repeats, start[i].value(), exit[i].value(), next[i].value()));
                } else if (depth < MAX_NESTING
                        && start[i] instanceof Datum.Local a
                        && next[i] instanceof Datum.Local c
                        && exit[i].options().contains(a)) {
                    compare(a.id(), a.id(), c.id(), depth + 1);
                }
            }
        }

        private static boolean isReal(Datum datum) {
            return datum instanceof Datum.Scalar && datum.value().type() == Type.DOUBLE;
        }
    }
}
