package dev.jceed.internal.ir;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Bounds on ints, with which a clamped index or an enum's ordinal needs no check. */
public final class Ranges {
    /** The least and the greatest value, both included. */
    public record Range(long low, long high) {}

    private static final Range ANY_INT = new Range(Integer.MIN_VALUE, Integer.MAX_VALUE);
    private static final Range ANY_LONG = new Range(Long.MIN_VALUE, Long.MAX_VALUE);

    private final Map<Value, Range> known = new HashMap<>();

    Ranges() {}

    public Range of(Value value) {
        if (value instanceof Value.Constant constant) {
            return new Range(constant.bits(), constant.bits());
        }
        return value.type() == Type.INT ? known.getOrDefault(value, ANY_INT) : ANY_LONG;
    }

    /** Records bounds on an int. Those that do not fit an int say nothing, because the value has wrapped around. */
    public void assume(Value value, long low, long high) {
        if (value.type() == Type.INT && low >= Integer.MIN_VALUE && high <= Integer.MAX_VALUE) {
            known.put(value, new Range(low, high));
        }
    }

    /** Records that a value is one of several. */
    void join(Value value, List<? extends Value> options) {
        if (value.type() != Type.INT) {
            return;
        }
        options.stream()
                .filter(option -> !(option instanceof Value.Unused))
                .map(this::of)
                .reduce((a, b) -> new Range(Math.min(a.low, b.low), Math.max(a.high, b.high)))
                .ifPresent(all -> assume(value, all.low, all.high));
    }

    void derive(Statement.Compute compute) {
        Value result = compute.result();
        List<Value> operands = compute.operands();
        if (result.type() != Type.INT || operands.size() < 2) {
            return;
        }
        Range a = of(operands.getFirst());
        Range b = of(operands.get(1));
        boolean natural = a.low() >= 0 && b.low() >= 0;
        switch (compute.op()) {
            case SELECT -> join(result, operands.subList(1, 3));
            case ADD -> assume(result, a.low() + b.low(), a.high() + b.high());
            case SUBTRACT -> assume(result, a.low() - b.high(), a.high() - b.low());
            case MIN -> assume(result, Math.min(a.low(), b.low()), Math.min(a.high(), b.high()));
            case MAX -> assume(result, Math.max(a.low(), b.low()), Math.max(a.high(), b.high()));
            case MULTIPLY -> assume(result, natural ? a.low() * b.low() : Long.MIN_VALUE, a.high() * b.high());
            case AND -> assume(result, 0, Math.min(mask(a), mask(b)));
            case REMAINDER -> {
                if (b.low() > 0) {
                    assume(result, natural ? 0 : 1 - b.high(), b.high() - 1);
                }
            }
            default -> {}
        }
    }

    private static long mask(Range range) {
        return range.low() >= 0 ? range.high() : Long.MAX_VALUE;
    }
}
