package dev.jceed.internal.ir;

import dev.jceed.internal.ir.Value.Constant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Picks one of several values by an index that is known only at run time. */
public final class IndexedSelect {
    /** Up to this many constants or parameters are cheaper to select than to read from memory. */
    private static final int FEW = 4;

    private IndexedSelect() {}

    /** Picks by arithmetic alone, so it is safe even where the index is meaningless. */
    public static Value select(ProgramBuilder builder, Value index, List<Value> options) {
        if (options.size() > 2 && options.stream().allMatch(v -> v instanceof Constant && v.type() == Type.INT)) {
            Value linear = linear(builder, index, options, value -> ((Constant) value).bits());
            if (linear != null) {
                return linear;
            }
        }
        if (options.equals(List.of(Value.ofInt(0), Value.ofInt(1)))
                && builder.ranges().of(index).equals(new Ranges.Range(0, 1))) {
            return index;
        }
        return tree(builder, index, options, 0, options.size());
    }

    /** Picks in the cheapest way, which may read memory. The index must be in range. */
    public static Value pick(ProgramBuilder builder, Value index, List<Value> options) {
        Type type = options.getFirst().type();
        if (options.size() > FEW && options.stream().allMatch(Value.Parameter.class::isInstance)) {
            Value slot = linear(builder, index, options, value -> ((Value.Parameter) value).slot());
            if (slot != null) {
                Value entry = builder.load(new Memory.Parameters(type), slot);
                builder.ranges().join(entry, options);
                return entry;
            }
        }
        if (options.size() > FEW
                && options.stream().allMatch(v -> v instanceof Constant || v instanceof Value.Unused)) {
            List<Constant> entries = new ArrayList<>();
            options.forEach(v -> entries.add(v instanceof Constant constant ? constant : new Constant(type, 0)));
            if (entries.stream().allMatch(entries.getFirst()::equals)) {
                return entries.getFirst();
            }
            Value linear = type == Type.INT ? linear(builder, index, entries, v -> ((Constant) v).bits()) : null;
            return linear != null ? linear : builder.load(new Memory.Table(type, entries), index);
        }
        return select(builder, index, options);
    }

    /** The options' keys as a formula in the index, if they rise in equal steps. */
    private static @Nullable Value linear(
            ProgramBuilder builder, Value index, List<? extends Value> options, ToLongFunction<Value> key) {
        long first = key.applyAsLong(options.getFirst());
        long step = key.applyAsLong(options.get(1)) - first;
        for (int i = 2; i < options.size(); i++) {
            if (key.applyAsLong(options.get(i)) != first + i * step) {
                return null;
            }
        }
        if (step == 0) {
            return Value.ofInt((int) first);
        }
        Value scaled = builder.compute(Op.MULTIPLY, index, Value.ofInt((int) step));
        return builder.compute(Op.ADD, scaled, Value.ofInt((int) first));
    }

    private static Value tree(ProgramBuilder builder, Value index, List<Value> options, int from, int to) {
        if (to - from == 1) {
            return options.get(from);
        }
        int middle = (from + to) >>> 1;
        return builder.compute(
                Op.SELECT,
                builder.compute(Op.LESS, index, Value.ofInt(middle)),
                tree(builder, index, options, from, middle),
                tree(builder, index, options, middle, to));
    }
}
