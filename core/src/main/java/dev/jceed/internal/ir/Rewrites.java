package dev.jceed.internal.ir;

import static dev.jceed.internal.ir.Value.FALSE;
import static dev.jceed.internal.ir.Value.TRUE;

import dev.jceed.internal.ir.Value.Constant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Simplifications that keep every result, NaN and the sign of zero included. So nothing is reassociated, and neither
 * {@code x * 0.0} nor {@code x + 0.0} is folded. Each rule returns null where it has nothing simpler.
 */
record Rewrites(ProgramBuilder builder) {

    @Nullable
    Value apply(Op op, List<Value> operands) {
        Value a = operands.getFirst();
        Value b = operands.get(Math.min(1, operands.size() - 1));
        Value c = operands.getLast();
        if (a instanceof Constant x && b instanceof Constant y && c instanceof Constant z) {
            return new Constant(op.resultType(operands), Arithmetic.apply(op, a.type(), x.bits(), y.bits(), z.bits()));
        }
        if (op == Op.NEGATE || op == Op.NOT) {
            List<Value> inner = builder.operandsOf(a, op);
            return inner.isEmpty() ? null : inner.getFirst();
        }
        return switch (a.type()) {
            case DOUBLE -> real(op, a, b);
            case INT, LONG -> integer(op, a, b);
            case BOOLEAN -> op == Op.SELECT ? select(builder.known(a), b, c) : logical(op, a, b);
        };
    }

    private @Nullable Value real(Op op, Value a, Value b) {
        Value one = Value.of(1.0);
        return switch (op) {
            case ADD -> without(Value.of(-0.0), a, b);
            case SUBTRACT -> b.equals(Value.of(0.0)) ? a : null;
            case MULTIPLY -> without(one, a, b);
            case DIVIDE -> b.equals(one) ? a : null;
            case POW -> b.equals(Value.of(2.0)) ? builder.compute(Op.MULTIPLY, a, a) : b.equals(one) ? a : null;
            default -> null;
        };
    }

    private @Nullable Value integer(Op op, Value a, Value b) {
        Value zero = new Constant(a.type(), 0);
        return switch (op) {
            case ADD, OR, XOR -> without(zero, a, b);
            case SUBTRACT -> b.equals(zero) ? a : null;
            case MULTIPLY -> without(new Constant(a.type(), 1), a, b);
            // One spelling for each comparison lets a test settle its own opposite.
            case LESS_OR_EQUAL -> builder.compute(Op.NOT, builder.compute(Op.LESS, b, a));
            case LESS, EQUAL -> comparison(op, a, b);
            default -> null;
        };
    }

    private @Nullable Value comparison(Op op, Value a, Value b) {
        if (a.equals(b)) {
            return Value.ofBoolean(op == Op.EQUAL);
        }
        Ranges.Range left = builder.ranges().of(a);
        Ranges.Range right = builder.ranges().of(b);
        if (left.high() < right.low()) {
            return Value.ofBoolean(op == Op.LESS);
        }
        if (op == Op.LESS ? left.low() >= right.high() : left.low() > right.high()) {
            return FALSE;
        }
        // The JVM holds a boolean as an int, so most conditions come back as a test of a choice between constants.
        List<Value> choice = builder.operandsOf(a, Op.SELECT);
        if (b instanceof Constant
                && !choice.isEmpty()
                && (choice.get(1) instanceof Constant || choice.get(2) instanceof Constant)) {
            return builder.compute(
                    Op.SELECT,
                    choice.getFirst(),
                    builder.compute(op, choice.get(1), b),
                    builder.compute(op, choice.get(2), b));
        }
        return null;
    }

    private @Nullable Value logical(Op op, Value a, Value b) {
        Value neutral = Value.ofBoolean(op == Op.AND);
        Value decisive = Value.ofBoolean(op != Op.AND);
        if (op == Op.XOR) {
            return null;
        }
        boolean opposite = builder.operandsOf(a, Op.NOT).contains(b)
                || builder.operandsOf(b, Op.NOT).contains(a);
        if (opposite || a.equals(decisive) || b.equals(decisive)) {
            return decisive;
        }
        return a.equals(b) ? a : without(neutral, a, b);
    }

    private @Nullable Value select(Value condition, Value a, Value b) {
        if (condition.equals(TRUE) || a.equals(b) || b instanceof Value.Unused) {
            return a;
        }
        if (condition.equals(FALSE) || a instanceof Value.Unused) {
            return b;
        }
        List<Value> negated = builder.operandsOf(condition, Op.NOT);
        if (!negated.isEmpty()) {
            return builder.compute(Op.SELECT, negated.getFirst(), b, a);
        }
        if (a.equals(TRUE) || b.equals(FALSE)) {
            return a.equals(TRUE) ? builder.compute(Op.OR, condition, b) : builder.compute(Op.AND, condition, a);
        }
        if (a.equals(FALSE) || b.equals(TRUE)) {
            Value not = builder.compute(Op.NOT, condition);
            return a.equals(FALSE) ? builder.compute(Op.AND, not, b) : builder.compute(Op.OR, not, a);
        }
        return null;
    }

    private static @Nullable Value without(Value neutral, Value a, Value b) {
        return a.equals(neutral) ? b : b.equals(neutral) ? a : null;
    }
}
