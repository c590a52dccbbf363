package dev.jceed.internal.ir;

import dev.jceed.internal.ir.Statement.Compute;
import dev.jceed.internal.ir.Value.Constant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The tangent of each operation's result, from its operands' tangents. Null is a tangent that is zero by structure.
 *
 * <p>A slope depends on the values alone, so the builder computes it once for all directions, and the result is linear
 * in the tangents. Where a root's slope would be infinite it is zero, which is the limit in any smooth use of a norm.
 */
final class ChainRule {
    private static final Value ZERO = Value.of(0.0);
    private static final Value ONE = Value.of(1.0);
    private static final Value MINUS_ONE = Value.of(-1.0);

    /** The depth of the selects that pick from the longest array that needs no memory. */
    private static final int MAX_CHOICES = 5;

    private final ProgramBuilder builder;

    ChainRule(ProgramBuilder builder) {
        this.builder = builder;
    }

    /** The values whose tangents {@link #tangent} takes. A result with none is constant between its jumps. */
    static List<Value> sources(Compute compute, Map<Value, Compute> definitions) {
        if (compute.result().type() != Type.DOUBLE) {
            return List.of();
        }
        return switch (compute.op()) {
            case FLOOR, CEIL, RINT, TO_DOUBLE -> List.of();
            case COPY_SIGN, SCALB -> compute.operands().subList(0, 1);
            case SELECT -> compute.operands().subList(1, 3);
            case FROM_BITS -> neighbour(definitions.get(compute.operands().getFirst()), definitions);
            default -> compute.operands();
        };
    }

    /** The double whose bits these are but for one step, as in Math.nextUp; else nothing. */
    private static List<Value> neighbour(@Nullable Compute bits, Map<Value, Compute> definitions) {
        if (bits != null && bits.op() == Op.ADD && isStep(bits.operands().get(1), definitions)) {
            return neighbour(definitions.get(bits.operands().getFirst()), definitions);
        }
        return bits != null && bits.op() == Op.TO_BITS ? bits.operands() : List.of();
    }

    private static boolean isStep(Value value, Map<Value, Compute> definitions) {
        Compute choice = definitions.get(value);
        return (choice != null && choice.op() == Op.SELECT)
                ? choice.operands().stream().skip(1).allMatch(option -> isStep(option, definitions))
                : value instanceof Constant step && (step.bits() == 1 || step.bits() == -1);
    }

    /** The tangent of {@code result}, given one for each of {@link #sources}, of which some is not null. */
    @Nullable
    Value tangent(Op op, List<Value> operands, Value result, List<@Nullable Value> tangents) {
        Value a = operands.getFirst();
        Value b = operands.get(Math.min(1, operands.size() - 1));
        Value da = tangents.getFirst();
        Value db = tangents.size() > 1 ? tangents.get(1) : null;
        return switch (op) {
            case ADD -> plus(da, db);
            case SUBTRACT -> minus(da, db);
            case NEGATE -> minus(null, da);
            case MULTIPLY -> plus(times(b, da), times(a, db));
            case FMA -> plus(plus(times(b, da), times(a, db)), tangents.get(2));
            case DIVIDE -> times(divide(ONE, b), minus(da, times(result, db)));
            case REMAINDER, IEEE_REMAINDER ->
                minus(da, times(builder.compute(Op.RINT, divide(subtract(a, result), b)), db));
            case SELECT -> choose(a, da, db);
            case MIN -> choose(builder.compute(Op.LESS, b, a), db, da);
            case MAX -> choose(builder.compute(Op.LESS, a, b), db, da);
            case TO_FLOAT, FROM_BITS -> da;
            case SCALB -> da == null ? null : builder.compute(Op.SCALB, da, b);
            case POW -> plus(times(baseSlope(a, b, result), da), times(exponentSlope(a, result), db));
            case HYPOT -> plus(times(ratio(a, result), da), times(ratio(b, result), db));
            case ATAN2 -> times(ratio(ONE, add(multiply(a, a), multiply(b, b))), minus(times(b, da), times(a, db)));
            default -> times(slope(op, a, result), da);
        };
    }

    @Nullable
    Value plus(@Nullable Value a, @Nullable Value b) {
        return a == null ? b : b == null ? a : add(a, b);
    }

    private Value slope(Op op, Value x, Value result) {
        return switch (op) {
            case ABS, COPY_SIGN -> select(builder.compute(Op.EQUAL, x, result), ONE, MINUS_ONE);
            case SQRT -> ratio(Value.of(0.5), result);
            case CBRT -> ratio(Value.of(1.0 / 3), multiply(result, result));
            case EXP -> result;
            case EXPM1 -> builder.compute(Op.EXP, x);
            case LOG -> divide(ONE, x);
            case LOG10 -> divide(Value.of(1 / Math.log(10)), x);
            case LOG1P -> divide(ONE, add(ONE, x));
            case SIN -> builder.compute(Op.COS, x);
            case COS -> builder.compute(Op.NEGATE, builder.compute(Op.SIN, x));
            case TAN -> add(ONE, multiply(result, result));
            case ASIN, ACOS -> ratio(op == Op.ASIN ? ONE : MINUS_ONE, builder.compute(Op.SQRT, oneLessSquare(x)));
            case ATAN -> divide(ONE, add(ONE, multiply(x, x)));
            case SINH -> builder.compute(Op.COSH, x);
            case COSH -> builder.compute(Op.SINH, x);
            case TANH -> oneLessSquare(result);
            default -> throw new IllegalArgumentException(op + " has no slope");
        };
    }

    /** A small whole power is a product. Any other reuses the power itself, which saves a second call of pow. */
    private Value baseSlope(Value base, Value exponent, Value power) {
        if (exponent.equals(Value.of(3.0))) {
            return multiply(exponent, multiply(base, base));
        }
        Value atZero = select(builder.compute(Op.EQUAL, exponent, ONE), ONE, ZERO);
        return select(isZero(base), atZero, multiply(exponent, divide(power, base)));
    }

    private Value exponentSlope(Value base, Value power) {
        return select(isZero(base), ZERO, multiply(power, builder.compute(Op.LOG, base)));
    }

    private Value oneLessSquare(Value x) {
        return multiply(subtract(ONE, x), add(ONE, x));
    }

    /** A quotient, or zero where the divisor is. */
    private Value ratio(Value a, Value b) {
        return select(isZero(b), ZERO, divide(a, b));
    }

    private @Nullable Value minus(@Nullable Value a, @Nullable Value b) {
        return b == null ? a : a == null ? builder.compute(Op.NEGATE, b) : subtract(a, b);
    }

    private @Nullable Value times(Value factor, @Nullable Value tangent) {
        if (tangent == null || (factor instanceof Constant constant && constant.asDouble() == 0)) {
            return null;
        }
        return scale(factor, tangent, MAX_CHOICES);
    }

    /** The factor goes inside a choice between a tangent and zero, so that even an infinite one leaves that zero. */
    private Value scale(Value factor, Value tangent, int choices) {
        List<Value> choice = builder.operandsOf(tangent, Op.SELECT);
        if (choices > 0 && choice.contains(ZERO)) {
            return select(
                    choice.getFirst(),
                    scale(factor, choice.get(1), choices - 1),
                    scale(factor, choice.get(2), choices - 1));
        }
        if (tangent.equals(ZERO)) {
            return ZERO;
        }
        return tangent.equals(MINUS_ONE) ? builder.compute(Op.NEGATE, factor) : multiply(factor, tangent);
    }

    private Value choose(Value condition, @Nullable Value a, @Nullable Value b) {
        return select(condition, a == null ? ZERO : a, b == null ? ZERO : b);
    }

    private Value isZero(Value x) {
        return builder.compute(Op.EQUAL, x, ZERO);
    }

    private Value select(Value condition, Value a, Value b) {
        return builder.compute(Op.SELECT, condition, a, b);
    }

    private Value add(Value a, Value b) {
        return builder.compute(Op.ADD, a, b);
    }

    private Value subtract(Value a, Value b) {
        return builder.compute(Op.SUBTRACT, a, b);
    }

    private Value multiply(Value a, Value b) {
        return builder.compute(Op.MULTIPLY, a, b);
    }

    private Value divide(Value a, Value b) {
        return builder.compute(Op.DIVIDE, a, b);
    }
}
