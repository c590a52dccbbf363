package dev.jceed.internal.physics;

import dev.jceed.internal.ir.BranchMerge;
import dev.jceed.internal.ir.Op;
import dev.jceed.internal.ir.ProgramBuilder;
import dev.jceed.internal.ir.ProgramBuilder.Scope;
import dev.jceed.internal.ir.Value;
import dev.jceed.internal.physics.Paths.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Executes both sides of a condition that is known only at run time, and merges the paths that meet again. */
record Branches(Execution execution, ProgramBuilder builder) {

    /** Runs each side that is possible on its own copy of the state. */
    Paths branch(
            Value condition, JvmState state, Function<JvmState, Paths> whenTrue, Function<JvmState, Paths> whenFalse) {
        if (builder.known(condition) instanceof Value.Constant constant) {
            return (constant.bits() != 0 ? whenTrue : whenFalse).apply(state);
        }
        JvmState copy = state.copy();
        return split(condition, () -> whenTrue.apply(copy), () -> whenFalse.apply(state));
    }

    /** Runs {@code rest} on the path that leads to a target, under that path's condition, and keeps the other paths. */
    Paths resume(Paths paths, int target, Function<JvmState, Paths> rest) {
        Path path = paths.remove(target);
        if (path == null) {
            return paths;
        }
        if (builder.known(path.guard()) instanceof Value.Constant constant) {
            return constant.bits() != 0 ? rest.apply(path.state()) : paths;
        }
        return split(path.guard(), () -> rest.apply(path.state()), () -> paths);
    }

    /** Runs an action for each object that a reference may be, where it is that object, and merges the results. */
    Datum forEachOption(Datum reference, JvmState state, BiFunction<Datum, JvmState, Datum> action) {
        if (!(reference instanceof Datum.Choice choice)) {
            return action.apply(reference, state);
        }
        JvmState inner = new JvmState(0, 0, state.heap, execution.nextId());
        return among(choice, 0, choice.options().size(), inner, action).returnTo(state);
    }

    private Paths among(
            Datum.Choice choice, int from, int to, JvmState state, BiFunction<Datum, JvmState, Datum> action) {
        if (to - from == 1) {
            try {
                Datum result = action.apply(choice.options().get(from), state);
                return Paths.to(Paths.RETURN, state.returning(result));
            } catch (Paths.End end) {
                return new Paths();
            }
        }
        int middle = (from + to) >>> 1;
        return branch(
                builder.compute(Op.LESS, choice.selector(), Value.ofInt(middle)),
                state,
                lower -> among(choice, from, middle, lower, action),
                upper -> among(choice, middle, to, upper, action));
    }

    private Paths split(Value condition, Supplier<Paths> whenTrue, Supplier<Paths> whenFalse) {
        Scope first = builder.openWhen(condition, true);
        Paths a = whenTrue.get();
        builder.close(first);
        Scope second = builder.openWhen(condition, false);
        Paths b = whenFalse.get();
        builder.close(second);
        if (a.isEmpty() || b.isEmpty()) {
            builder.deadEnd(a.isEmpty() ? condition : builder.compute(Op.NOT, condition), a.isEmpty() ? first : second);
            builder.keep(a.isEmpty() ? second : first);
            return a.isEmpty() ? b : a;
        }
        BranchMerge fork = new BranchMerge(builder, condition, first, second);
        Join join = new Join(fork, condition, execution.selects);
        Set<Integer> targets = new TreeSet<>(a.byTarget.keySet());
        targets.addAll(b.byTarget.keySet());
        Paths merged = new Paths();
        for (int target : targets) {
            Path x = a.byTarget.get(target);
            Path y = b.byTarget.get(target);
            Value guard = targets.size() == 1 ? Value.TRUE : fork.merge(guard(x), guard(y));
            if (x != null && y != null) {
                merged.byTarget.put(target, new Path(guard, join.merge(x.state(), y.state())));
            } else {
                JvmState state = Objects.requireNonNull(x != null ? x : y).state();
                state.replace(x != null ? fork::fromTrue : fork::fromFalse);
                merged.byTarget.put(target, new Path(guard, state));
            }
        }
        fork.finish();
        return merged;
    }

    private static Value guard(@Nullable Path path) {
        return path == null ? Value.FALSE : path.guard();
    }

    /** Merges the states of two arms slot by slot. Where references differ, both objects live on, as a choice. */
    private record Join(BranchMerge fork, Value condition, Selects selects) {

        JvmState merge(JvmState a, JvmState b) {
            a.collectGarbage();
            b.collectGarbage();
            for (int i = 0; i < a.slots.length; i++) {
                a.slots[i] = merge(a.slots[i], b.slots[i]);
            }
            List<Integer> ids = a.heap.ids();
            for (int id : b.heap.ids()) {
                Heap.Entry x = a.heap.find(id);
                Heap.Entry y = b.heap.get(id);
                if (x == null) {
                    a.heap.put(id, y.shape, y.slots.clone(), y.duplicate);
                    a.replaceIn(id, fork::fromFalse);
                } else if (x != y) {
                    for (int i = 0; i < x.slots.length; i++) {
                        a.heap.set(id, i, merge(x.slots[i], y.slots[i]));
                    }
                }
            }
            ids.stream().filter(id -> b.heap.find(id) == null).forEach(id -> a.replaceIn(id, fork::fromTrue));
            return a;
        }

        private Datum merge(Datum a, Datum b) {
            if (a.equals(b)) {
                return a;
            }
            if (a instanceof Datum.Scalar && b instanceof Datum.Scalar) {
                return new Datum.Scalar(fork.merge(a.value(), b.value()));
            }
            return selects.choose(condition, a.replace(fork::fromTrue), b.replace(fork::fromFalse));
        }
    }
}
