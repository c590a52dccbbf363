package dev.jceed.internal.ir;

import dev.jceed.internal.ir.ProgramBuilder.Scope;
import dev.jceed.internal.ir.Value.Variable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Merges the values of the two arms of a branch. If both arms are cheap, both run, and selects replace the branch. */
public final class BranchMerge {
    /** The most that both arms together may cost for both to run, in the units of {@link Op#cost()}. */
    private static final int CHEAP = 16;

    private record Pair(Value whenTrue, Value whenFalse) {}

    private final ProgramBuilder builder;
    private final Value condition;
    private final Scope whenTrue;
    private final Scope whenFalse;
    private final boolean speculated;
    private final int position;
    private final Map<Pair, Variable> results = new LinkedHashMap<>();

    /** Starts a join of two closed scopes. Call {@link #finish()} before another scope opens. */
    public BranchMerge(ProgramBuilder builder, Value condition, Scope whenTrue, Scope whenFalse) {
        this.builder = builder;
        this.condition = condition;
        this.whenTrue = whenTrue;
        this.whenFalse = whenFalse;
        speculated = cost(whenTrue) + cost(whenFalse) <= CHEAP;
        if (speculated) {
            builder.hoist(whenTrue);
            builder.hoist(whenFalse);
        }
        position = builder.position();
    }

    /** The value after the branch, from its value at the end of each arm. */
    public Value merge(Value a, Value b) {
        if (speculated || !(whenTrue.defines(a) || whenFalse.defines(b))) {
            return builder.compute(Op.SELECT, condition, a, b);
        }
        // A condition stays an expression in the branch's own, where later tests and the loop bounds can see it.
        if (a.type() == Type.BOOLEAN && (a instanceof Value.Constant || b instanceof Value.Constant)) {
            return builder.compute(Op.SELECT, condition, fromTrue(a), fromFalse(b));
        }
        return results.computeIfAbsent(new Pair(a, b), _ -> {
            Variable result = builder.variable(a.type());
            builder.ranges().join(result, List.of(a, b));
            return result;
        });
    }

    /** A value of the first arm, for use only where that arm has run. */
    public Value fromTrue(Value value) {
        return merge(value, new Value.Unused(value.type()));
    }

    /** A value of the second arm, for use only where that arm has run. */
    public Value fromFalse(Value value) {
        return merge(new Value.Unused(value.type()), value);
    }

    public void finish() {
        if (speculated) {
            return;
        }
        Region first = new Region(
                whenTrue.statements,
                results.keySet().stream().map(Pair::whenTrue).toList());
        Region second = new Region(
                whenFalse.statements,
                results.keySet().stream().map(Pair::whenFalse).toList());
        List<Variable> variables = new ArrayList<>(results.values());
        List<Value> negated = builder.operandsOf(condition, Op.NOT);
        builder.insert(
                position,
                negated.isEmpty()
                        ? new Statement.Branch(condition, first, second, variables)
                        : new Statement.Branch(negated.getFirst(), second, first, variables));
    }

    private static long cost(Scope arm) {
        return arm.statements.stream()
                .mapToLong(s ->
                        s instanceof Statement.Compute compute ? compute.op().cost() : CHEAP + 1)
                .sum();
    }
}
