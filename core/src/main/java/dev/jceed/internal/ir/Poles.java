package dev.jceed.internal.ir;

import dev.jceed.internal.ir.Statement.Compute;
import dev.jceed.internal.ir.Value.Input;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Tells an infinity that comes from a pole from one that comes from overflow.
 *
 * <p>The reciprocal of a value that has overflowed is zero at all nearby points too, so its slope is zero. The reciprocal
 * of a simple pole, as in 1 / (1 + 1 / x) at x = 0, has a slope that the infinity has lost, and zero would be wrong.
 */
final class Poles {
    /** How many operations back a pole is looked for. One that may lie further back is assumed to be there. */
    private static final int DEPTH = 8;

    private static final Value ZERO = Value.of(0.0);
    private static final Value ONE = Value.of(1.0);

    /** Stand-ins for the operations that have a pole, from which {@link Dependence} spreads marks. */
    private static final Input ALGEBRAIC = new Input(-1, 0);

    private static final Input LOGARITHMIC = new Input(-1, 1);

    private final ProgramBuilder builder;
    private final Map<Value, Compute> definitions;
    private final Predicate<Value> varies;
    private final UnaryOperator<Value> copies;
    private final Dependence marks;

    /**
     * All values that this class takes are the source's, and all that it returns are the builder's.
     *
     * @param copies gives the builder's value for one of the source
     */
    Poles(
            Program source,
            Map<Value, Compute> definitions,
            Predicate<Value> varies,
            ProgramBuilder builder,
            UnaryOperator<Value> copies) {
        this.builder = builder;
        this.definitions = definitions;
        this.varies = varies;
        this.copies = copies;
        List<Statement> statements = source.statements();
        Dependence rough = new Dependence(statements, Poles::mark, compute -> carriers(compute, _ -> false), false);
        Predicate<Value> hasLogarithm = value -> rough.of(value).get(LOGARITHMIC.slot());
        marks = new Dependence(statements, Poles::mark, compute -> carriers(compute, hasLogarithm), false);
    }

    private static BitSet mark(Input input) {
        BitSet mark = new BitSet();
        mark.set(input.slot(), input.field() < 0);
        return mark;
    }

    /** What can make an operation's result infinite. An exponential turns an algebraic pole into an overflow. */
    private List<Value> carriers(Compute compute, Predicate<Value> hasLogarithm) {
        if (!varies.test(compute.result())) {
            return List.of();
        }
        Value a = compute.operands().getFirst();
        return switch (compute.op()) {
            case DIVIDE -> varies.test(compute.operands().get(1)) ? List.of(a, ALGEBRAIC) : List.of(a);
            case POW -> varies.test(a) ? List.of(a, ALGEBRAIC) : List.of();
            case LOG, LOG10, LOG1P -> List.of(LOGARITHMIC);
            case SIN, COS, TAN, ASIN, ACOS, ATAN, ATAN2, TANH -> List.of();
            case SELECT -> compute.operands().subList(1, 3);
            case EXP, EXPM1, SINH, COSH -> hasLogarithm.test(a) ? List.of(LOGARITHMIC) : List.of();
            default -> compute.operands();
        };
    }

    /**
     * The run-time condition under which a value, if it is infinite, may be so because of a pole and not by overflow.
     *
     * @param anyOrder whether poles of an order above 1 count. The reciprocal of such a pole has the slope zero, but a root
     *     of that reciprocal need not.
     */
    Value behind(Value value, boolean anyOrder) {
        return behind(value, anyOrder, DEPTH);
    }

    /** The condition that a value is infinite, and may be so as a logarithm is at 0. An exponential can undo that. */
    Value logarithmic(Value value) {
        return logarithmic(value, DEPTH);
    }

    private Value logarithmic(Value value, int depth) {
        if (!marks.of(value).get(LOGARITHMIC.slot())) {
            return Value.FALSE;
        }
        Value infinite = equal(builder.compute(Op.ABS, copies.apply(value)), Value.of(Double.POSITIVE_INFINITY));
        return builder.compute(Op.AND, infinite, behind(value, true, depth));
    }

    private Value behind(Value value, boolean anyOrder, int depth) {
        if (marks.of(value).isEmpty()) {
            return Value.FALSE;
        }
        Compute compute = definitions.get(value);
        if (compute == null || depth == 0) {
            return Value.TRUE;
        }
        Value a = compute.operands().getFirst();
        Value b = compute.operands().getLast();
        if (isSquare(value)) {
            return anyOrder || !isSimple(a) ? behind(a, true, depth - 1) : Value.FALSE;
        }
        return switch (compute.op()) {
            case EXP, EXPM1, SINH, COSH -> logarithmic(a, depth - 1);
            case LOG, LOG10 -> or(root(a, depth - 1), behind(a, true, depth - 1));
            case LOG1P -> or(equal(copies.apply(a), Value.of(-1.0)), behind(a, true, depth - 1));
            case SQRT, CBRT -> behind(a, true, depth - 1);
            case DIVIDE -> {
                boolean counts = varies.test(b) && (anyOrder || !isSquare(b));
                yield or(behind(a, anyOrder, depth - 1), counts ? root(b, depth - 1) : Value.FALSE);
            }
            case POW -> behindPower(a, builder.compute(Op.ABS, copies.apply(b)), anyOrder, depth);
            default -> {
                Value any = Value.FALSE;
                for (Value operand : compute.operands()) {
                    any = any.equals(Value.TRUE) ? any : or(any, behind(operand, anyOrder, depth - 1));
                }
                yield any;
            }
        };
    }

    /** The condition that a value is zero, and not just because an exponential or a power has underflowed. */
    private Value root(Value value, int depth) {
        Value zero = equal(copies.apply(value), ZERO);
        Compute compute = definitions.get(value);
        if (compute == null || depth == 0) {
            return zero;
        }
        Value a = compute.operands().getFirst();
        Value b = compute.operands().getLast();
        Value cause =
                switch (compute.op()) {
                    case EXP -> logarithmic(a, depth - 1);
                    case POW -> or(root(a, depth - 1), behind(a, true, depth - 1));
                    case MULTIPLY -> underflows(a) || underflows(b) ? or(root(a, depth - 1), root(b, depth - 1)) : zero;
                    default -> zero;
                };
        return cause.equals(zero) ? zero : builder.compute(Op.AND, zero, cause);
    }

    private boolean underflows(Value value) {
        Compute compute = definitions.get(value);
        return compute != null && (compute.op() == Op.EXP || compute.op() == Op.POW);
    }

    private boolean isSquare(Value value) {
        Compute compute = definitions.get(value);
        return compute != null
                && compute.op() == Op.MULTIPLY
                && compute.operands().getFirst().equals(compute.operands().getLast());
    }

    private Value behindPower(Value base, Value order, boolean anyOrder, int depth) {
        Value pole = or(root(base, depth - 1), behind(base, true, depth - 1));
        Value counts = anyOrder || !isSimple(base) ? Value.TRUE : builder.compute(Op.LESS_OR_EQUAL, order, ONE);
        return builder.compute(Op.AND, counts, pole);
    }

    /** Whether a value has no pole, or is a quotient of two that have none. */
    private boolean isSimple(Value value) {
        Compute compute = definitions.get(value);
        List<Value> parts = compute != null && compute.op() == Op.DIVIDE ? compute.operands() : List.of(value);
        return parts.stream().allMatch(part -> marks.of(part).isEmpty());
    }

    private Value equal(Value a, Value b) {
        return builder.compute(Op.EQUAL, a, b);
    }

    private Value or(Value a, Value b) {
        return builder.compute(Op.OR, a, b);
    }
}
