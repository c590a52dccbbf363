package dev.jceed.internal.physics;

import static dev.jceed.internal.physics.Datum.Special.NONE;

import dev.jceed.internal.ir.Type;
import dev.jceed.internal.ir.Value;
import dev.jceed.internal.physics.Datum.Scalar;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Optional;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;

/** Makes objects, and reads and writes their fields. */
record FieldAccess(Execution execution) {

    /** What a new field or array element holds. */
    static Datum zero(Class<?> type) {
        if (!type.isPrimitive()) {
            return Datum.Special.NULL;
        }
        boolean real = type == double.class || type == float.class;
        return new Scalar(new Value.Constant(real ? Type.DOUBLE : type == long.class ? Type.LONG : Type.INT, 0));
    }

    Datum newObject(Class<?> type, JvmState state) {
        if (Throwable.class.isAssignableFrom(type)) {
            return execution.allocate(state, new ObjectType.Instance(type), Datum.Special.NULL);
        }
        if (ClassFiles.isPlatform(type) && type != Object.class && !Constants.isBox(type)) {
            throw Intrinsics.unsupported(execution, "new " + ClassFiles.shortName(type), type);
        }
        Datum[] slots = execution.classes.instanceFields(type).stream()
                .map(field -> zero(field.getType()))
                .toArray(Datum[]::new);
        return execution.allocate(state, new ObjectType.Instance(type), slots);
    }

    void execute(FieldInsnNode instruction, JvmState state) {
        Field field = execution.classes.field(execution.resolve(instruction.owner), instruction.name);
        int size = org.objectweb.asm.Type.getType(instruction.desc).getSize();
        switch (instruction.getOpcode()) {
            case Opcodes.GETSTATIC -> state.push(readStatic(field), size);
            case Opcodes.GETFIELD -> {
                Datum owner = execution.references.nonNull(state.pop());
                state.push(execution.selects.map(owner, object -> read(object, field, state)), size);
            }
            case Opcodes.PUTFIELD -> {
                Datum value = state.pop(size);
                execution.branches.forEachOption(execution.references.nonNull(state.pop()), state, (object, inner) -> {
                    Datum.Local target = execution.references.writable(object, inner);
                    inner.heap.set(target.id(), slot(target, field, inner), value);
                    return NONE;
                });
            }
            default ->
                throw new Refusal(
                        "a store to the static field " + Reflection.name(field),
                        "Points run in parallel and share nothing. Write to an output");
        }
    }

    /** A part of the parameters as the bytecode sees it. */
    Datum parameter(ParameterNode node) {
        if (!(node instanceof ParameterNode.Single)) {
            return new Datum.Parameter(node);
        }
        return single(
                node.type(), new Value.Parameter(node.type() == double.class ? Type.DOUBLE : Type.INT, node.offset()));
    }

    /** A parameter of one slot, from that slot's value. */
    Datum single(Class<?> type, Value slot) {
        if (type == boolean.class) {
            execution.builder.ranges().assume(slot, 0, 1);
        } else if (type.isEnum()) {
            execution.builder.ranges().assume(slot, 0, type.getEnumConstants().length - 1);
            return execution.references.enumConstant(type, slot);
        }
        return new Scalar(slot);
    }

    private Datum read(Datum object, Field field, JvmState state) {
        return switch (object) {
            case Datum.Local local -> state.heap.get(local).slots[slot(local, field, state)];
            case Datum.Captured captured -> execution.constants.field(captured.object(), field);
            case Datum.Parameter(ParameterNode.Group group) -> parameter(group.component(field.getName()));
            case Datum.Argument owner -> owner.captures().field(owner, field);
            default -> throw Messages.notConstant();
        };
    }

    private int slot(Datum.Local object, Field field, JvmState state) {
        Class<?> type = References.classOf(object, state);
        if (Throwable.class.isAssignableFrom(type)) {
            throw new Refusal("a use of the exception's field " + Reflection.name(field), "Only throw the exception");
        }
        return execution.classes.instanceFields(type).indexOf(field);
    }

    private Datum readStatic(Field field) {
        Class<?> owner = field.getDeclaringClass();
        if (field.isEnumConstant()) {
            return References.enumConstants(owner).stream()
                    .filter(c ->
                            ((Enum<?>) ((Datum.Captured) c).object()).name().equals(field.getName()))
                    .findFirst()
                    .orElseThrow();
        }
        if (owner == System.class) {
            throw Intrinsics.unsupported(execution, Reflection.name(field), owner);
        }
        if (!Modifier.isFinal(field.getModifiers()) && !execution.constants.readsMutableStatics) {
            throw new Refusal(
                    "a read of " + Reflection.name(field) + ", which is static but not final",
                    "Make it final, or put it in parameters(...) if it varies");
        }
        Datum value;
        try {
            value = execution.constants.field(null, field);
        } catch (Refusal closed) {
            if (!field.isSynthetic() || !field.getName().equals("$assertionsDisabled")) {
                throw closed;
            }
            return Scalar.ofBoolean(!owner.getNestHost().desiredAssertionStatus());
        }
        if (value.equals(zero(field.getType())) && !field.isSynthetic() && awaitsItsValue(field)) {
            throw new Refusal(
                    "a read of " + Reflection.name(field) + ", which has no value yet",
                    "Declare it above the field whose initializer makes this QFunction");
        }
        return value;
    }

    /** Whether this thread is in the initializer of the field's class, above the line that assigns the field. */
    private boolean awaitsItsValue(Field field) {
        Class<?> owner = field.getDeclaringClass();
        Optional<Integer> reached = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.filter(frame -> frame.getDeclaringClass() == owner
                                && frame.getMethodName().equals("<clinit>"))
                        .map(StackWalker.StackFrame::getLineNumber)
                        .filter(line -> line > 0)
                        .findFirst());
        if (reached.isEmpty()) {
            return false;
        }
        Bytecode initializer = execution.classes.method(owner, "<clinit>", "()V");
        return IntStream.range(0, initializer.length())
                .anyMatch(i -> initializer.instruction(i) instanceof FieldInsnNode put
                        && put.getOpcode() == Opcodes.PUTSTATIC
                        && put.name.equals(field.getName())
                        && initializer.line(i) > reached.get());
    }
}
