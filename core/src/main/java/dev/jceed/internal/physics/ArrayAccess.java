package dev.jceed.internal.physics;

import static dev.jceed.internal.physics.Datum.Special.NONE;

import dev.jceed.internal.ir.Memory;
import dev.jceed.internal.ir.Op;
import dev.jceed.internal.ir.ProgramBuilder;
import dev.jceed.internal.ir.Type;
import dev.jceed.internal.ir.Value;
import dev.jceed.internal.physics.Datum.Captured;
import dev.jceed.internal.physics.Datum.Local;
import dev.jceed.internal.physics.Datum.Parameter;
import dev.jceed.internal.physics.Datum.Scalar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Makes, reads and writes arrays. A local array is a row of separate values, which an index that is known only at run
 * time selects among. Only a long one that is indexed so goes to memory.
 */
record ArrayAccess(Execution execution, ProgramBuilder builder, Set<ObjectType> inMemory) {
    static final int MAX_SELECTED_LENGTH = 32;
    static final int MAX_LOCAL_LENGTH = 65_536;
    static final int MAX_TABLE_LENGTH = 65_536;
    /** Of all arrays in memory together, which keeps a thread's private memory to 64 KiB. */
    static final int MAX_SCRATCH_LENGTH = 8192;

    /** Unwinds the whole translation, which starts again with arrays of this shape in memory from their creation. */
    static final class NeedsMemory extends RuntimeException {
        private static final long serialVersionUID = 1;

        final transient ObjectType shape;

        NeedsMemory(ObjectType shape) {
            super(null, null, false, false);
            this.shape = shape;
        }
    }

    /** A new array of zeros, with a length for each of its first dimensions. */
    Datum create(Class<?> type, List<Value> lengths, Object site, JvmState state) {
        int length = constantLength(lengths.getFirst(), "an array");
        Datum[] elements = new Datum[length];
        Class<?> element = type.getComponentType();
        if (lengths.size() == 1) {
            Arrays.fill(elements, FieldAccess.zero(element));
        } else {
            for (int i = 0; i < length; i++) {
                execution.step();
                elements[i] = create(element, lengths.subList(1, lengths.size()), site, state);
            }
        }
        return allocate(new ObjectType.Array(type, length, site, ""), elements, state);
    }

    Local allocate(ObjectType.Array shape, Datum[] elements, JvmState state) {
        execution.steps(elements.length);
        if (!inMemory.contains(shape)) {
            return execution.allocate(state, shape, elements);
        }
        Datum zero = FieldAccess.zero(shape.type().getComponentType());
        Memory.Scratch memory = builder.scratch(zero.value().type(), elements.length);
        for (int i = 0; i < elements.length; i++) {
            if (!elements[i].equals(zero)) {
                builder.store(memory, Value.ofInt(i), elements[i].value());
            }
        }
        return execution.allocate(state, new ObjectType.Scratch(shape.type(), memory, shape.input()));
    }

    /** The length of a reference that is not null. */
    Value length(Datum reference, JvmState state) {
        return execution
                .selects
                .map(reference, array -> Scalar.ofInt(size(array, state)))
                .value();
    }

    Datum load(Datum reference, Value index, JvmState state) {
        Datum array = checked(reference, index, state);
        if (array instanceof Datum.Choice choice) {
            List<Datum> rows = choice.options();
            if (index instanceof Value.Constant at && rows.stream().noneMatch(row -> isScratch(row, state))) {
                return execution.selects.map(
                        array, row -> at.bits() < size(row, state) ? element(row, index, state) : NONE);
            }
            if (rows.stream().allMatch(row -> row instanceof Parameter(ParameterNode.Sequence node) && node.isRow())) {
                Datum start = execution.selects.map(
                        array, row -> Scalar.ofInt(((Parameter) row).node().offset()));
                return parameterAt(((Parameter) rows.getFirst()).node(), start.value(), index);
            }
            if (rows.stream().allMatch(Captured.class::isInstance)) {
                // The rows of a constant table become one table.
                List<Datum> all = new ArrayList<>();
                Datum start = execution.selects.map(array, row -> {
                    all.addAll(table(execution.constants.elements((Captured) row), all.size()));
                    return Scalar.ofInt(all.size() - size(row, state));
                });
                return execution.selects.pick(builder.compute(Op.ADD, start.value(), index), all);
            }
        }
        return execution.branches.forEachOption(array, state, (row, inner) -> element(row, index, inner));
    }

    void store(Datum reference, Value index, Datum value, JvmState state) {
        execution.branches.forEachOption(checked(reference, index, state), state, (array, inner) -> {
            Local target = execution.references.writable(array, inner);
            Heap.Entry entry = inner.heap.get(target);
            if (entry.shape instanceof ObjectType.Scratch scratch) {
                builder.store(scratch.memory(), index, value.value());
            } else if (index instanceof Value.Constant at) {
                if (at.bits() < entry.slots.length) {
                    inner.heap.set(target.id(), (int) at.bits(), value);
                }
            } else {
                requireShort(entry);
                for (int i = 0; i < entry.slots.length; i++) {
                    Value here = builder.compute(Op.EQUAL, index, Value.ofInt(i));
                    inner.heap.set(target.id(), i, execution.selects.choose(here, value, entry.slots[i]));
                }
            }
            return NONE;
        });
    }

    Datum copyOf(Datum reference, Object site, JvmState state) {
        return execution.branches.forEachOption(execution.references.nonNull(reference), state, (array, inner) -> {
            int length = constantLength(Value.ofInt(size(array, inner)), "a copy");
            Datum[] elements = IntStream.range(0, length)
                    .mapToObj(i -> element(array, Value.ofInt(i), inner))
                    .toArray(Datum[]::new);
            return allocate(new ObjectType.Array(References.classOf(array, inner), length, site, ""), elements, inner);
        });
    }

    /** System.arraycopy. It reads all before it writes any, because the ranges may overlap. */
    void copy(Datum source, Value from, Datum target, Value to, Value count, JvmState state) {
        int length = constantLength(count, "a copy");
        for (Datum a : execution.references.nonNull(source).options()) {
            for (Datum b : execution.references.nonNull(target).options()) {
                Class<?> x = References.classOf(a, state).getComponentType();
                Class<?> y = References.classOf(b, state).getComponentType();
                if (x == null || y == null || (x != y && (x.isPrimitive() || y.isPrimitive()))) {
                    throw new Refusal("System.arraycopy between different types", "Copy in a loop");
                }
            }
        }
        List<Datum> values = new ArrayList<>();
        for (int i = 0; i < length; i++) {
            execution.step();
            values.add(load(source, builder.compute(Op.ADD, from, Value.ofInt(i)), state));
        }
        for (int i = 0; i < length; i++) {
            store(target, builder.compute(Op.ADD, to, Value.ofInt(i)), values.get(i), state);
        }
    }

    private int constantLength(Value length, String what) {
        if (!(length instanceof Value.Constant constant)) {
            throw new Refusal(
                    what + " whose length depends on data or on a parameter",
                    "Use a constant that is large enough, and loop over the part that you need");
        }
        execution.failIf(Value.ofBoolean(constant.bits() < 0), "the length of " + what + " is negative");
        if (constant.bits() > MAX_LOCAL_LENGTH) {
            throw Refusal.pastLimit(
                    what + " of " + constant.bits() + " elements, where the limit is " + MAX_LOCAL_LENGTH,
                    "Make a large table beforehand, and pass it in parameters(...)");
        }
        return (int) constant.bits();
    }

    /** Fails the program where the array is null or the index is out of range, and returns the array. */
    private Datum checked(Datum reference, Value index, JvmState state) {
        Datum array = execution.references.nonNull(reference);
        Value length = length(array, state);
        Value outside = builder.compute(
                Op.OR,
                builder.compute(Op.LESS, index, Value.ofInt(0)),
                builder.compute(Op.LESS_OR_EQUAL, length, index));
        if (!outside.equals(Value.FALSE)) {
            execution.failIf(
                    outside,
                    (index instanceof Value.Constant at ? "index " + at.bits() : "an index") + " is out of range"
                            + (length instanceof Value.Constant n ? " for length " + n.bits() : ""));
        }
        return array;
    }

    /** An element of one array. One of several may be too short for the index, but then it is not the one. */
    private Datum element(Datum array, Value index, JvmState state) {
        int size = size(array, state);
        if (size == 0 || (index instanceof Value.Constant at && at.bits() >= size)) {
            execution.failIf(Value.TRUE, "an index is out of range for length " + size);
        }
        boolean constant = index instanceof Value.Constant;
        if (array instanceof Captured captured) {
            List<Datum> elements = execution.constants.elements(captured);
            return execution.selects.pick(index, constant ? elements : table(elements, 0));
        }
        if (array instanceof Parameter parameter && parameter.node() instanceof ParameterNode.Sequence sequence) {
            if (index instanceof Value.Constant at) {
                return execution.fields.parameter(sequence.element((int) at.bits()));
            }
            if (sequence.isRow()) {
                return parameterAt(sequence, Value.ofInt(sequence.offset()), index);
            }
            List<Datum> elements = IntStream.range(0, size)
                    .mapToObj(i -> execution.fields.parameter(sequence.element(i)))
                    .toList();
            return execution.selects.pick(index, elements);
        }
        Heap.Entry entry = state.heap.get((Local) array);
        if (entry.shape instanceof ObjectType.Scratch scratch) {
            return new Scalar(builder.load(scratch.memory(), index));
        }
        if (!constant
                && !Arrays.stream(entry.slots)
                        .allMatch(e -> e instanceof Scalar s && s.value() instanceof Value.Constant)) {
            requireShort(entry);
        }
        return execution.selects.pick(index, Arrays.asList(entry.slots));
    }

    private Datum parameterAt(ParameterNode row, Value start, Value index) {
        Class<?> type = row.type().getComponentType();
        Memory memory = new Memory.Parameters(type == double.class ? Type.DOUBLE : Type.INT);
        return execution.fields.single(type, builder.load(memory, builder.compute(Op.ADD, start, index)));
    }

    private static List<Datum> table(List<Datum> elements, int entriesBefore) {
        if (entriesBefore + elements.size() > MAX_TABLE_LENGTH) {
            throw Refusal.pastLimit(
                    "a constant table of more than " + MAX_TABLE_LENGTH + " entries",
                    "Pass it in parameters(...), which keeps it in device memory");
        }
        return elements;
    }

    private static void requireShort(Heap.Entry array) {
        if (array.slots.length > MAX_SCRATCH_LENGTH) {
            throw new Refusal(
                    "a run-time index into a local array of more than " + MAX_SCRATCH_LENGTH + " elements",
                    "Use a shorter array, or pass a table in parameters(...)");
        }
        if (array.slots.length > MAX_SELECTED_LENGTH && array.slots[0] instanceof Scalar) {
            throw new NeedsMemory(array.shape);
        }
    }

    private static boolean isScratch(Datum array, JvmState state) {
        return array instanceof Local local && state.heap.get(local).shape instanceof ObjectType.Scratch;
    }

    private static int size(Datum array, JvmState state) {
        if (array instanceof Local local) {
            Heap.Entry entry = state.heap.get(local);
            return entry.shape instanceof ObjectType.Scratch scratch
                    ? scratch.memory().length()
                    : entry.slots.length;
        }
        return array instanceof Parameter(ParameterNode.Sequence sequence)
                ? sequence.length()
                : java.lang.reflect.Array.getLength(((Captured) array).object());
    }
}
