package dev.jceed.internal.physics;

import static org.objectweb.asm.Opcodes.*;

import dev.jceed.internal.ir.Op;
import dev.jceed.internal.ir.ProgramBuilder;
import dev.jceed.internal.ir.Value;
import dev.jceed.internal.physics.Datum.Scalar;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Executes every instruction that goes on to the next one. The JVM numbers each family of instructions in the order
 * int, long, float, double, so an odd distance from the family's first means a value of two slots.
 */
record Instructions(Execution execution, ProgramBuilder builder) {
    private static final List<Op> ARITHMETIC =
            List.of(Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.REMAINDER, Op.NEGATE);
    private static final List<Op> BITWISE =
            List.of(Op.SHIFT_LEFT, Op.SHIFT_RIGHT, Op.SHIFT_RIGHT_UNSIGNED, Op.AND, Op.OR, Op.XOR);
    private static final List<Type> NUMBERS = List.of(Type.INT_TYPE, Type.LONG_TYPE, Type.FLOAT_TYPE, Type.DOUBLE_TYPE);
    /** In the order of the operand of newarray. */
    private static final String ARRAY_TYPES = "ZCFDBSIJ";

    void execute(AbstractInsnNode instruction, JvmState state) {
        int opcode = instruction.getOpcode();
        switch (instruction) {
            case VarInsnNode load when opcode <= ALOAD -> state.push(state.slots[load.var], size(opcode - ILOAD));
            case VarInsnNode store when opcode <= ASTORE -> state.slots[store.var] = state.pop(size(opcode - ISTORE));
            case IincInsnNode increment ->
                state.slots[increment.var] = new Scalar(
                        builder.compute(Op.ADD, state.slots[increment.var].value(), Value.ofInt(increment.incr)));
            case IntInsnNode array
            when opcode == NEWARRAY ->
                newArray("[" + ARRAY_TYPES.charAt(array.operand - T_BOOLEAN), 1, instruction, state);
            case IntInsnNode number -> state.push(Scalar.ofInt(number.operand));
            case LdcInsnNode literal -> literal(literal.cst, state);
            case FieldInsnNode field -> execution.fields.execute(field, state);
            case MethodInsnNode call -> execution.inliner.execute(call, state);
            case InvokeDynamicInsnNode site -> DynamicSites.execute(execution, site, state);
            case MultiANewArrayInsnNode array -> newArray(array.desc, array.dims, instruction, state);
            case TypeInsnNode type -> typed(type, state);
            default -> plain(opcode, state);
        }
    }

    /** Converts a number as a cast does. */
    Value convert(Value value, Type from, Type to) {
        boolean real = from.getSort() == Type.FLOAT || from.getSort() == Type.DOUBLE;
        return switch (from.equals(to) ? Type.VOID : to.getSort()) {
            case Type.INT -> real || from.getSort() == Type.LONG ? builder.compute(Op.TO_INT, value) : value;
            case Type.LONG -> builder.compute(Op.TO_LONG, value);
            case Type.FLOAT -> builder.compute(Op.TO_FLOAT, value);
            case Type.DOUBLE -> real ? value : builder.compute(Op.TO_DOUBLE, value);
            default -> value;
        };
    }

    private static int size(int distance) {
        return distance == 1 || distance == 3 ? 2 : 1;
    }

    private void literal(Object value, JvmState state) {
        switch (value) {
            case String text -> state.push(Messages.constant(text));
            case Type type
            when type.getSort() != Type.METHOD ->
                state.push(new Datum.Captured(execution.resolve(type.getInternalName()), type.getClassName()));
            case Number number ->
                state.push(Constants.scalar(number), number instanceof Double || number instanceof Long ? 2 : 1);
            default -> throw new Refusal("the constant " + value, "Use a number, or a static final field");
        }
    }

    private void typed(TypeInsnNode instruction, JvmState state) {
        Class<?> type = execution.resolve(instruction.desc);
        switch (instruction.getOpcode()) {
            case NEW -> state.push(execution.fields.newObject(type, state));
            case ANEWARRAY -> newArray(type.arrayType().descriptorString(), 1, instruction, state);
            case CHECKCAST -> state.push(execution.references.cast(state.pop(), type, state));
            default -> state.push(execution.references.isInstance(state.pop(), type, state));
        }
    }

    private void newArray(String descriptor, int dimensions, AbstractInsnNode site, JvmState state) {
        List<Value> lengths = new ArrayList<>();
        for (int i = 0; i < dimensions; i++) {
            lengths.addFirst(state.pop().value());
        }
        state.push(execution.arrays.create(execution.resolve(descriptor), lengths, site, state));
    }

    private void plain(int opcode, JvmState state) {
        if (opcode <= DCONST_1) {
            constant(opcode, state);
        } else if (opcode >= IALOAD && opcode <= SALOAD) {
            Value index = state.pop().value();
            state.push(execution.arrays.load(state.pop(), index, state), size(opcode - IALOAD));
        } else if (opcode >= IASTORE && opcode <= SASTORE) {
            Datum value = state.pop(size(opcode - IASTORE));
            Value index = state.pop().value();
            execution.arrays.store(state.pop(), index, value, state);
        } else if (opcode >= POP && opcode <= SWAP) {
            shuffle(opcode, state);
        } else if (opcode >= IADD && opcode <= DNEG) {
            arithmetic(ARITHMETIC.get((opcode - IADD) / 4), NUMBERS.get((opcode - IADD) % 4), state);
        } else if (opcode >= ISHL && opcode <= LXOR) {
            int size = size((opcode - ISHL) % 2);
            Value right = state.pop(opcode <= LUSHR ? 1 : size).value();
            Value left = state.pop(size).value();
            state.push(new Scalar(builder.compute(BITWISE.get((opcode - ISHL) / 2), left, right)), size);
        } else if (opcode >= I2L && opcode <= D2F) {
            int source = (opcode - I2L) / 3;
            int target = (opcode - I2L) % 3;
            Type from = NUMBERS.get(source);
            Type to = NUMBERS.get(target < source ? target : target + 1);
            state.push(new Scalar(convert(state.pop(from.getSize()).value(), from, to)), to.getSize());
        } else if (opcode >= I2B && opcode <= I2S) {
            Value unused = Value.ofInt(opcode == I2B ? 24 : 16);
            Value high = builder.compute(Op.SHIFT_LEFT, state.pop().value(), unused);
            state.push(new Scalar(
                    builder.compute(opcode == I2C ? Op.SHIFT_RIGHT_UNSIGNED : Op.SHIFT_RIGHT, high, unused)));
        } else if (opcode >= LCMP && opcode <= DCMPG) {
            int size = opcode == FCMPL || opcode == FCMPG ? 1 : 2;
            Value right = state.pop(size).value();
            int unordered = opcode == LCMP ? 0 : opcode == FCMPL || opcode == DCMPL ? -1 : 1;
            state.push(new Datum.Comparison(state.pop(size).value(), right, unordered));
        } else if (opcode == ARRAYLENGTH) {
            state.push(new Scalar(execution.arrays.length(execution.references.nonNull(state.pop()), state)));
        } else if (opcode == MONITORENTER) {
            throw new Refusal("a synchronized block", "Remove it: points share nothing that can change");
        } else {
            throw new Refusal("the instruction with opcode " + opcode, "Compile the physics with javac --release 22");
        }
    }

    private static void constant(int opcode, JvmState state) {
        if (opcode >= DCONST_0) {
            state.push(new Scalar(Value.of(opcode - DCONST_0)), 2);
        } else if (opcode >= FCONST_0) {
            state.push(new Scalar(Value.of(opcode - FCONST_0)));
        } else if (opcode >= LCONST_0) {
            state.push(new Scalar(Value.ofLong(opcode - LCONST_0)), 2);
        } else if (opcode >= ICONST_M1) {
            state.push(Scalar.ofInt(opcode - ICONST_0));
        } else if (opcode == ACONST_NULL) {
            state.push(Datum.Special.NULL);
        }
    }

    private static void shuffle(int opcode, JvmState state) {
        if (opcode <= POP2) {
            state.pop(opcode - POP + 1);
        } else if (opcode == SWAP) {
            state.duplicate(1, 1);
            state.pop();
        } else {
            state.duplicate((opcode - DUP) / 3 + 1, (opcode - DUP) % 3);
        }
    }

    /** Rounding a double's result to a float gives just what the float operation gives, for each of these. */
    private void arithmetic(Op op, Type type, JvmState state) {
        Value right = state.pop(type.getSize()).value();
        boolean integer = type.getSort() == Type.INT || type.getSort() == Type.LONG;
        if (integer && (op == Op.DIVIDE || op == Op.REMAINDER)) {
            execution.failIf(
                    builder.compute(Op.EQUAL, right, new Value.Constant(right.type(), 0)), "integer division by zero");
        }
        Value result = op == Op.NEGATE
                ? builder.compute(op, right)
                : builder.compute(op, state.pop(type.getSize()).value(), right);
        state.push(
                new Scalar(type.getSort() == Type.FLOAT ? builder.compute(Op.TO_FLOAT, result) : result),
                type.getSize());
    }
}
