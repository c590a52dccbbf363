package dev.jceed.internal.ir;

import dev.jceed.internal.ir.Statement.Compute;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A decision by the sign of a value x. An odd function such as {@code copySign(min(abs(x), 1), x)} is smooth at 0 though
 * abs is not, so under such a decision abs(x) must take the slope of the side that was chosen, and not the mean.
 *
 * @param decision a condition, or the result of a copySign
 * @param positiveIfHolds for a condition, whether it holds on the positive side
 */
record SignTest(Value argument, Value decision, boolean positiveIfHolds) {
    /** How many nested products a sign is looked for in, as in k * sign * g. */
    static final int MAX_PRODUCTS = 3;

    /** The test that a condition is, if it compares a value with zero. */
    static Optional<SignTest> ofCondition(Value condition, Map<Value, Compute> definitions) {
        Compute test = definitions.get(condition);
        if (test == null || (test.op() != Op.LESS && test.op() != Op.LESS_OR_EQUAL)) {
            return Optional.empty();
        }
        Value left = test.operands().getFirst();
        Value right = test.operands().getLast();
        return isZero(left) || isZero(right)
                ? Optional.of(new SignTest(isZero(left) ? right : left, condition, isZero(left)))
                : Optional.empty();
    }

    /** The test that an operation makes, or that gives the sign by which it multiplies. */
    static Optional<SignTest> of(Compute compute, Map<Value, Compute> definitions) {
        return of(compute, definitions, MAX_PRODUCTS);
    }

    private static Optional<SignTest> of(Compute compute, Map<Value, Compute> definitions, int products) {
        return compute.op() == Op.MULTIPLY && products > 0
                ? compute.operands().stream()
                        .flatMap(factor -> Stream.ofNullable(definitions.get(factor)))
                        .flatMap(factor -> of(factor, definitions, products - 1).stream())
                        .findFirst()
                : madeBy(compute, definitions);
    }

    private static Optional<SignTest> madeBy(Compute compute, Map<Value, Compute> definitions) {
        Value first = compute.operands().getFirst();
        return switch (compute.op()) {
            case COPY_SIGN -> Optional.of(new SignTest(compute.operands().getLast(), compute.result(), true));
            case SELECT -> ofCondition(first, definitions);
            case TO_DOUBLE -> Optional.ofNullable(definitions.get(first)).flatMap(sign -> madeBy(sign, definitions));
            default -> Optional.empty();
        };
    }

    /** Whether the decision is signum(x), which the IR holds as copySign(ceil(min(abs(x), 1)), x). */
    boolean isSignum(Map<Value, Compute> definitions) {
        Value value = decision;
        for (Op op : List.of(Op.COPY_SIGN, Op.CEIL, Op.MIN, Op.ABS)) {
            Compute compute = definitions.get(value);
            if (compute == null
                    || compute.op() != op
                    || (op == Op.MIN && !compute.operands().contains(Value.of(1.0)))) {
                return false;
            }
            value = compute.operands().getFirst();
        }
        return value.equals(argument);
    }

    /**
     * The slope of abs(x), which at 0 is that of the side that was chosen.
     *
     * @param copies gives the builder's value for one of the source
     */
    Value slopeOfAbs(ProgramBuilder builder, UnaryOperator<Value> copies) {
        Value one = Value.of(1.0);
        Value x = copies.apply(argument);
        Value sign = builder.compute(Op.COPY_SIGN, one, x);
        if (decision.type() != Type.BOOLEAN) {
            return sign;
        }
        double ifHolds = positiveIfHolds ? 1 : -1;
        Value side = builder.compute(Op.SELECT, copies.apply(decision), Value.of(ifHolds), Value.of(-ifHolds));
        return builder.compute(Op.SELECT, builder.compute(Op.EQUAL, x, Value.of(0.0)), side, sign);
    }

    private static boolean isZero(Value value) {
        return value.equals(Value.of(0.0));
    }
}
