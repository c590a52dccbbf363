package dev.jceed.internal.ir;

import dev.jceed.internal.ir.Value.Constant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Linear combinations of tangents, in an order that avoids overflow. Null is a tangent that is zero by structure.
 *
 * <p>The slope of an exponential, a power or a quotient is <i>steep</i>: it can overflow, or underflow, in a function
 * whose own slope is moderate. So a later factor or divisor is applied to that slope, and not to its product with the
 * tangent. For log(1 + e) with e = exp(x), that gives (e / (1 + e)) dx in place of (e dx) / (1 + e).
 */
final class Tangents {
    /** What {@link #unless} gives. It is not the zero of a plain choice, so later factors stay outside it. */
    static final Value DISCARDED = Value.of(-0.0);

    private static final Value ZERO = Value.of(0.0);
    private static final Value ONE = Value.of(1.0);
    private static final Value MINUS_ONE = Value.of(-1.0);

    /** The depth of the selects that pick from the longest array that needs no memory. */
    private static final int MAX_CHOICES = 5;

    /** The most operations through which a divisor is taken to the slope of an exponential or a power. */
    private static final int EXPONENTIAL_REACH = 64;

    /** The same for a quotient. It is short, since rational physics has many quotients and seldom overflows. */
    private static final int QUOTIENT_REACH = 4;

    /** A tangent with a steep slope in it, at the end of so many operations. */
    private record Steep(int operations, int reach) {}

    private final ProgramBuilder builder;
    private final Map<Value, Steep> steep = new HashMap<>();
    private boolean hasExponentials;

    Tangents(ProgramBuilder builder) {
        this.builder = builder;
    }

    @Nullable
    Value plus(@Nullable Value a, @Nullable Value b) {
        return a == null ? b : b == null ? a : combine(Op.ADD, a, b);
    }

    @Nullable
    Value minus(@Nullable Value a, @Nullable Value b) {
        return b == null ? a : a == null ? combine(Op.NEGATE, b) : combine(Op.SUBTRACT, a, b);
    }

    @Nullable
    Value times(Value factor, @Nullable Value tangent) {
        if (tangent == null || (factor instanceof Constant constant && constant.asDouble() == 0)) {
            return null;
        }
        return scale(factor, tangent, MAX_CHOICES);
    }

    /** A product with the slope of an exponential or a power. */
    @Nullable
    Value timesExponential(Value slope, @Nullable Value tangent) {
        if (tangent == null || tangent.equals(ZERO)) {
            return null;
        }
        hasExponentials = true;
        return markSteep(scale(slope, tangent, MAX_CHOICES), EXPONENTIAL_REACH);
    }

    /** Notes that a tangent is that of a quotient whose divisor varies. */
    @Nullable
    Value ofQuotient(@Nullable Value tangent) {
        return tangent == null ? null : markSteep(tangent, QUOTIENT_REACH);
    }

    boolean isSteep(@Nullable Value tangent) {
        return tangent != null && steep.containsKey(tangent);
    }

    /** A quotient, in which the divisor goes straight to each steep slope. */
    @Nullable
    Value over(@Nullable Value tangent, Value divisor) {
        if (tangent == null || tangent.equals(ZERO) || tangent.equals(DISCARDED)) {
            return null;
        }
        if (isSteep(tangent)) {
            for (Op op : List.of(Op.MULTIPLY, Op.ADD, Op.SUBTRACT, Op.NEGATE, Op.SELECT)) {
                List<Value> parts = builder.operandsOf(tangent, op);
                if (!parts.isEmpty()) {
                    return over(op, parts, divisor);
                }
            }
        }
        return times(builder.compute(Op.DIVIDE, ONE, divisor), tangent);
    }

    private @Nullable Value over(Op op, List<Value> parts, Value divisor) {
        Value first = parts.getFirst();
        Value last = parts.getLast();
        return switch (op) {
            case ADD -> plus(over(first, divisor), over(last, divisor));
            case SUBTRACT -> minus(over(first, divisor), over(last, divisor));
            case NEGATE -> minus(null, over(first, divisor));
            case SELECT -> choose(first, over(parts.get(1), divisor), over(last, divisor));
            default ->
                isSteep(last)
                        ? over(last, builder.compute(Op.DIVIDE, divisor, first))
                        : times(builder.compute(Op.DIVIDE, first, divisor), last);
        };
    }

    Value choose(Value condition, @Nullable Value a, @Nullable Value b) {
        return combine(Op.SELECT, condition, a == null ? ZERO : a, b == null ? ZERO : b);
    }

    /** The tangent, or zero where a condition holds, even if the tangent is not finite there. */
    @Nullable
    Value unless(Value condition, @Nullable Value tangent) {
        return tangent == null ? null : choose(condition, DISCARDED, tangent);
    }

    /** The factor goes inside a choice between a tangent and zero, so that even an infinite one leaves that zero. */
    private Value scale(Value factor, Value tangent, int choices) {
        List<Value> choice = builder.operandsOf(tangent, Op.SELECT);
        if (choices > 0 && choice.contains(ZERO)) {
            return choose(
                    choice.getFirst(),
                    scale(factor, choice.get(1), choices - 1),
                    scale(factor, choice.get(2), choices - 1));
        }
        if (tangent.equals(ZERO)) {
            return ZERO;
        }
        Steep inner = steep.get(tangent);
        List<Value> product = builder.operandsOf(tangent, Op.MULTIPLY);
        if (hasExponentials && inner != null && inner.operations == 0 && !product.isEmpty()) {
            Value slope = builder.compute(Op.MULTIPLY, factor, product.getFirst());
            return markSteep(builder.compute(Op.MULTIPLY, slope, product.getLast()), inner.reach);
        }
        return tangent.equals(MINUS_ONE) ? builder.compute(Op.NEGATE, factor) : combine(Op.MULTIPLY, factor, tangent);
    }

    /** Marks a product whose first factor is steep. What is steep further in still counts towards its size. */
    private Value markSteep(Value tangent, int reach) {
        steep.merge(tangent, new Steep(0, reach), (old, _) -> new Steep(old.operations, Math.max(old.reach, reach)));
        return tangent;
    }

    private Value combine(Op op, Value... operands) {
        Value result = builder.compute(op, operands);
        int operations = 0;
        int reach = 0;
        for (Value operand : operands) {
            Steep part = steep.get(operand);
            if (part != null) {
                operations += part.operations + 1;
                reach = Math.max(reach, part.reach);
            }
        }
        if (operations > 0 && operations <= reach) {
            steep.putIfAbsent(result, new Steep(operations, reach));
        }
        return result;
    }
}
