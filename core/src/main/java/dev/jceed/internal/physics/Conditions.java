package dev.jceed.internal.physics;

import dev.jceed.internal.ir.Op;
import dev.jceed.internal.ir.ProgramBuilder;
import dev.jceed.internal.ir.Value;
import dev.jceed.internal.physics.Datum.Comparison;
import org.objectweb.asm.Opcodes;

/** Turns the JVM's comparisons, which are spread over two instructions, into conditions with Java's rules for NaN. */
final class Conditions {
    private Conditions() {}

    /** Pops a conditional jump's operands, and returns whether it jumps. */
    static Value ofJump(Execution execution, int opcode, JvmState state) {
        ProgramBuilder builder = execution.builder;
        Datum top = state.pop();
        if (opcode <= Opcodes.IFLE) {
            Comparison operands = top instanceof Comparison c ? c : new Comparison(top.value(), Value.ofInt(0), 0);
            return of(builder, opcode, operands);
        }
        if (opcode <= Opcodes.IF_ICMPLE) {
            Comparison operands = new Comparison(state.pop().value(), top.value(), 0);
            return of(builder, opcode - Opcodes.IF_ICMPEQ + Opcodes.IFEQ, operands);
        }
        Datum other = opcode <= Opcodes.IF_ACMPNE ? state.pop() : Datum.Special.NULL;
        Value same = execution.references.same(top, other, state);
        return opcode == Opcodes.IF_ACMPEQ || opcode == Opcodes.IFNULL ? same : builder.compute(Op.NOT, same);
    }

    /** A jump that is taken for NaN is the negation of the opposite test, since every test in the IR is false then. */
    private static Value of(ProgramBuilder builder, int opcode, Comparison comparison) {
        Value a = comparison.left();
        Value b = comparison.right();
        boolean nanIsLess = comparison.unordered() < 0;
        boolean nanIsGreater = comparison.unordered() > 0;
        return switch (opcode) {
            case Opcodes.IFEQ -> builder.compute(Op.EQUAL, a, b);
            case Opcodes.IFNE -> not(builder, Op.EQUAL, a, b);
            case Opcodes.IFLT -> nanIsLess ? not(builder, Op.LESS_OR_EQUAL, b, a) : builder.compute(Op.LESS, a, b);
            case Opcodes.IFLE -> nanIsLess ? not(builder, Op.LESS, b, a) : builder.compute(Op.LESS_OR_EQUAL, a, b);
            case Opcodes.IFGT -> nanIsGreater ? not(builder, Op.LESS_OR_EQUAL, a, b) : builder.compute(Op.LESS, b, a);
            default -> nanIsGreater ? not(builder, Op.LESS, a, b) : builder.compute(Op.LESS_OR_EQUAL, b, a);
        };
    }

    private static Value not(ProgramBuilder builder, Op op, Value a, Value b) {
        return builder.compute(Op.NOT, builder.compute(op, a, b));
    }
}
