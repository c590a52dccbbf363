package dev.jceed.internal.ir;

import dev.jceed.internal.ir.Statement.Compute;
import dev.jceed.internal.ir.Value.Constant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds how often a program's loops can repeat at most, by recognising those that count an int to a constant. */
final class TripBounds {
    private static final double UNBOUNDED = Double.POSITIVE_INFINITY;

    private final Map<Value, Compute> definitions;
    /** Branch results that only one arm gives, with what it gives. */
    private final Map<Value, Value> aliases = new HashMap<>();

    private TripBounds(Region body) {
        definitions = body.definitions();
        body.walk(this::noteAliases);
    }

    /** The most repeats of all loops together, or infinity. */
    static double of(Region body) {
        return new TripBounds(body).total(body);
    }

    private void noteAliases(Statement statement) {
        if (statement instanceof Statement.Branch branch) {
            for (int i = 0; i < branch.results().size(); i++) {
                Value a = branch.whenTrue().yields().get(i);
                Value b = branch.whenFalse().yields().get(i);
                if (a instanceof Value.Unused || b instanceof Value.Unused) {
                    aliases.put(branch.results().get(i), a instanceof Value.Unused ? b : a);
                }
            }
        }
    }

    private double total(Region region) {
        double sum = 0;
        for (Statement statement : region.statements()) {
            double inner =
                    statement.regions().stream().mapToDouble(this::total).max().orElse(0);
            if (statement instanceof Statement.Loop loop) {
                double repeats = bound(loop, loop.repeat(), true);
                sum += inner == 0 ? repeats : repeats + (repeats + 1) * inner;
            } else {
                sum += inner;
            }
        }
        return sum;
    }

    /** The bound that follows from a condition having the given value at every repeat. */
    private double bound(Statement.Loop loop, Value condition, boolean holds) {
        Compute test = definitions.get(resolve(condition));
        if (test == null) {
            return UNBOUNDED;
        }
        List<Value> operands = test.operands();
        if (test.op() == Op.NOT) {
            return bound(loop, operands.getFirst(), !holds);
        }
        if (test.op() == (holds ? Op.AND : Op.OR)) {
            return Math.min(bound(loop, operands.getFirst(), holds), bound(loop, operands.get(1), holds));
        }
        if (test.op() != Op.LESS || operands.getFirst().type() != Type.INT) {
            return UNBOUNDED;
        }
        // The test says that low + gap <= high.
        Value low = resolve(operands.get(holds ? 0 : 1));
        Value high = resolve(operands.get(holds ? 1 : 0));
        int gap = holds ? 1 : 0;
        if (high instanceof Constant end) {
            return count(loop, low, end.bits() - gap, 1);
        }
        return low instanceof Constant end ? count(loop, high, end.bits() + gap, -1) : UNBOUNDED;
    }

    /** The repeats of a counter that moves in the given direction, and has not passed {@code last} at any of them. */
    private double count(Statement.Loop loop, Value counter, long last, int direction) {
        int index = loop.carried().indexOf(counter);
        if (index < 0 || !(loop.initial().get(index) instanceof Constant first)) {
            return UNBOUNDED;
        }
        Compute next = definitions.get(resolve(loop.next().get(index)));
        if (next == null
                || (next.op() != Op.ADD && next.op() != Op.SUBTRACT)
                || !next.operands().getFirst().equals(counter)
                || !(next.operands().get(1) instanceof Constant amount)) {
            return UNBOUNDED;
        }
        long step = next.op() == Op.ADD ? amount.bits() : -amount.bits();
        boolean wraps = last + step != (int) (last + step);
        return Long.signum(step) != direction || wraps
                ? UNBOUNDED
                : (double) Math.max(0, Math.floorDiv(last - first.bits(), step) + 1);
    }

    private Value resolve(Value value) {
        Value alias = aliases.get(value);
        return alias == null ? value : resolve(alias);
    }
}
