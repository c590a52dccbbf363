package dev.jceed.internal.ir;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Statements that run in order, and the values that they hand to whatever holds the region. */
public record Region(List<Statement> statements, List<Value> yields) {
    public Region {
        statements = List.copyOf(statements);
        yields = List.copyOf(yields);
    }

    /** The operation that computes each variable, at any depth. */
    Map<Value, Statement.Compute> definitions() {
        Map<Value, Statement.Compute> definitions = new HashMap<>();
        walk(statement -> {
            if (statement instanceof Statement.Compute compute) {
                definitions.put(compute.result(), compute);
            }
        });
        return definitions;
    }

    /** Visits every statement at any depth, each before those that it holds. */
    public void walk(Consumer<Statement> visitor) {
        for (Statement statement : statements) {
            visitor.accept(statement);
            statement.regions().forEach(region -> region.walk(visitor));
        }
    }
}
