package dev.jceed.internal.cpu.bytecode;

import static org.objectweb.asm.Opcodes.DADD;
import static org.objectweb.asm.Opcodes.DMUL;
import static org.objectweb.asm.Opcodes.DSUB;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Type.DOUBLE_TYPE;

import dev.jceed.internal.cpu.bytecode.MethodCode.Expression;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Emits arithmetic on <i>packs</i>, which are SIMD vectors of doubles: Vector API calls, or plain instructions for one lane. */
final class Packs {
    private static final String API = "jdk/incubator/vector/";
    private static final String OWNER = API + "DoubleVector";
    private static final String PACK = "L" + OWNER + ";";
    private static final String OPERAND = "L" + API + "Vector;";
    private static final String SPECIES = "L" + API + "VectorSpecies;";
    private static final String MASK = "L" + API + "VectorMask;";
    private static final String COMPARISON = "L" + API + "VectorOperators$Comparison;";
    private static final String ORDER = "Ljava/nio/ByteOrder;";
    private static final String PLACE = "Ljava/lang/foreign/MemorySegment;J" + ORDER;

    private final MethodCode code;
    private final Simd simd;
    private final boolean scalar;

    /** Unused with one lane. */
    private final Expression species;

    Packs(MethodCode code, Simd simd) {
        this.code = code;
        this.simd = simd;
        scalar = simd.lanes() == 1;
        Expression constant = code.field(OWNER, "SPECIES_" + simd.lanes() * Double.SIZE, SPECIES);
        species = scalar ? constant : code.constantForC2(constant);
        if (scalar) {
            code.accessScalars();
        }
    }

    Expression load(Expression address) {
        if (scalar) {
            return code.load(address);
        }
        String descriptor = "(" + SPECIES + PLACE + ")" + PACK;
        return code.call(
                INVOKESTATIC, OWNER, "fromMemorySegment", descriptor, species, code.memory(), address, order());
    }

    void store(Expression address, Expression pack) {
        if (scalar) {
            code.store(address, pack);
        } else {
            // C1 would inline DoubleVector's final method, so it sees only Vector's, which has several implementations.
            code.call(
                            INVOKEVIRTUAL,
                            API + "Vector",
                            "intoMemorySegment",
                            "(" + PLACE + ")V",
                            code.hiddenFromC1(code.let(pack)),
                            code.memory(),
                            address,
                            order())
                    .push();
        }
    }

    /** Stores a pack, or adds it to what is there. */
    void put(Expression address, Expression pack, boolean adds) {
        store(address, adds ? add(load(address), pack) : pack);
    }

    Expression broadcast(Expression number) {
        return scalar
                ? number
                : code.call(INVOKESTATIC, OWNER, "broadcast", "(" + SPECIES + "D)" + PACK, species, number);
    }

    Expression of(double number) {
        return broadcast(code.of(number));
    }

    Expression add(Expression left, Expression right) {
        return scalar ? code.instruction(DOUBLE_TYPE, DADD, left, right) : call("add", left, right);
    }

    Expression subtract(Expression left, Expression right) {
        return scalar ? code.instruction(DOUBLE_TYPE, DSUB, left, right) : call("sub", left, right);
    }

    Expression multiply(Expression left, Expression right) {
        return scalar ? code.instruction(DOUBLE_TYPE, DMUL, left, right) : call("mul", left, right);
    }

    /** Adds a product to a sum, which is null while it has no terms. */
    Expression addProduct(@Nullable Expression sum, Expression left, Expression right) {
        if (sum == null) {
            return multiply(left, right);
        }
        if (!simd.fuses()) {
            return add(sum, multiply(left, right));
        }
        return scalar ? code.call(Math.class, "fma", DOUBLE_TYPE, left, right, sum) : call("fma", left, right, sum);
    }

    /** A lane-wise method of the first operand. This and what follows need more than one lane. */
    Expression call(String method, Expression... operands) {
        return code.call(
                INVOKEVIRTUAL, OWNER, method, "(" + OPERAND.repeat(operands.length - 1) + ")" + PACK, operands);
    }

    /** The mask of a comparison such as {@code LT}. */
    Expression compare(String comparison, Expression left, Expression right) {
        Expression operator = code.field(API + "VectorOperators", comparison, COMPARISON);
        return code.call(
                INVOKEVIRTUAL, OWNER, "compare", "(" + COMPARISON + OPERAND + ")" + MASK, left, operator, right);
    }

    Expression select(Expression mask, Expression whenSet, Expression whenClear) {
        return code.call(INVOKEVIRTUAL, OWNER, "blend", "(" + OPERAND + MASK + ")" + PACK, whenClear, whenSet, mask);
    }

    Expression any(Expression mask) {
        return code.call(INVOKEVIRTUAL, API + "VectorMask", "anyTrue", "()Z", mask);
    }

    private Expression order() {
        return code.field("java/nio/ByteOrder", ByteOrder.nativeOrder().toString(), ORDER);
    }
}
