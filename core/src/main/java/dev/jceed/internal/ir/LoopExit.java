package dev.jceed.internal.ir;

import dev.jceed.internal.ir.ProgramBuilder.Scope;
import dev.jceed.internal.ir.Value.Variable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns a closed scope into the body of a loop, and passes the values of its last iteration to the code after it. */
public final class LoopExit {
    private final ProgramBuilder builder;
    private final Scope body;
    private final Map<Value, Variable> results = new LinkedHashMap<>();

    public LoopExit(ProgramBuilder builder, Scope body) {
        this.builder = builder;
        this.body = body;
    }

    /** The value after the loop, from its value at the end of the body. */
    public Value export(Value value) {
        if (!body.defines(value)) {
            return value;
        }
        return results.computeIfAbsent(value, _ -> {
            Variable result = builder.variable(value.type());
            builder.ranges().join(result, List.of(value));
            return result;
        });
    }

    /** Adds the loop. The carried variables were made while the body's scope was open. */
    public void finish(List<Variable> carried, List<Value> initial, Value repeat, List<Value> next, int fault) {
        List<Value> yields = new ArrayList<>(List.of(repeat));
        yields.addAll(next);
        yields.addAll(results.keySet());
        Region region = new Region(body.statements, yields);
        builder.insert(
                builder.position(),
                new Statement.Loop(carried, initial, region, new ArrayList<>(results.values()), fault));
    }
}
