package dev.jceed.internal.ir;

import dev.jceed.internal.ir.Statement.Compute;
import dev.jceed.internal.ir.Value.Constant;
import dev.jceed.internal.ir.Value.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds a program statement by statement. It folds constants, simplifies, and computes nothing twice.
 *
 * <p>Statements go to the innermost open {@link Scope}. A closed scope becomes an arm of a {@link BranchMerge}, the body of a
 * loop, or a part of its parent, or it is thrown away.
 */
public final class ProgramBuilder {
    /** A run of statements in the making, with what is known to hold at its end. */
    public static final class Scope {
        final List<Statement> statements = new ArrayList<>();
        private final Map<Object, Value> computed = new HashMap<>();
        private final Map<Value, Value> facts = new HashMap<>();
        private final @Nullable Scope parent;
        private final int firstVariable;
        private final int sizeBefore;

        private Scope(@Nullable Scope parent, int firstVariable, int sizeBefore) {
            this.parent = parent;
            this.firstVariable = firstVariable;
            this.sizeBefore = sizeBefore;
        }

        /** Whether a value that is visible at this scope's end is invisible after it. */
        boolean defines(Value value) {
            return value instanceof Variable variable && variable.id() >= firstVariable;
        }
    }

    private record Computation(Op op, List<Value> operands) {}

    private record Reading(Memory memory, Value index) {}

    private final Map<Value, Compute> definitions = new HashMap<>();
    private final Map<Object, Integer> faultCodes = new HashMap<>();
    private final List<String> faults = new ArrayList<>();
    private final List<Statement> history = new ArrayList<>();
    private final Rewrites rewrites = new Rewrites(this);
    private final Ranges ranges = new Ranges();
    private final Scope root = new Scope(null, 0, 0);
    private Scope current = root;
    private int variables;
    private int arrays;
    private int size;

    /** The number of statements so far, dead ones included. */
    public int size() {
        return size;
    }

    /** Every statement so far at any depth, those of discarded scopes included. No two define the same variable. */
    public List<Statement> history() {
        return Collections.unmodifiableList(history);
    }

    public Ranges ranges() {
        return ranges;
    }

    public Variable variable(Type type) {
        return new Variable(type, variables++);
    }

    public Value compute(Op op, Value... arguments) {
        List<Value> operands = List.of(arguments);
        Value simpler = rewrites.apply(op, operands);
        if (simpler != null) {
            return known(simpler);
        }
        Computation key = new Computation(op, operands);
        Value earlier = find(key);
        if (earlier != null) {
            return known(earlier);
        }
        Compute compute = new Compute(variable(op.resultType(operands)), op, operands);
        add(compute);
        current.computed.put(key, compute.result());
        definitions.put(compute.result(), compute);
        ranges.derive(compute);
        return compute.result();
    }

    /** True or false for a condition that enclosing branches or earlier checks decide, and else the value itself. */
    public Value known(Value value) {
        if (value.type() == Type.BOOLEAN) {
            for (Scope scope = current; scope != null; scope = scope.parent) {
                Value fact = scope.facts.get(value);
                if (fact != null) {
                    return fact;
                }
            }
        }
        return value;
    }

    /** Reads memory at an index that is in range wherever this statement is reached. */
    public Value load(Memory memory, Value index) {
        Reading key = new Reading(memory, index);
        Value earlier = find(key);
        if (earlier != null) {
            return earlier;
        }
        Variable result = variable(memory.type());
        add(new Statement.Load(result, memory, index));
        if (!(memory instanceof Memory.Scratch)) {
            current.computed.put(key, result);
        }
        if (memory instanceof Memory.Table table) {
            ranges.join(result, table.entries());
        }
        return result;
    }

    /** A new array of zeros. */
    public Memory.Scratch scratch(Type type, int length) {
        Memory.Scratch array = new Memory.Scratch(type, arrays++, length);
        clear(array);
        return array;
    }

    void clear(Memory.Scratch array) {
        add(new Statement.Clear(array));
    }

    public void store(Memory.Scratch array, Value index, Value value) {
        add(new Statement.Store(array, index, value));
    }

    /** Reads or writes the buffer in a parameter slot. Another thread may write it too, so no read is reused. */
    public Value access(Statement.BufferAccess.Kind kind, int slot, Type type, List<Value> operands) {
        Variable result = variable(type);
        add(new Statement.BufferAccess(result, kind, slot, operands));
        return result;
    }

    /** The code of a fault. Equal keys share a code, as the copies of a statement in an unrolled loop should. */
    public int fault(Object key, Supplier<String> description) {
        return faultCodes.computeIfAbsent(key, _ -> {
            faults.add(description.get());
            return faults.size();
        });
    }

    public void fail(Value condition, int fault) {
        add(new Statement.Fail(condition, fault));
        learn(condition, false);
    }

    public Scope open() {
        current = new Scope(current, variables, size);
        return current;
    }

    /** Opens an arm of a branch. */
    public Scope openWhen(Value condition, boolean holds) {
        Scope scope = open();
        learn(condition, holds);
        return scope;
    }

    /** Returns to the scope's parent, from the scope or from any that is open inside it. */
    public void close(Scope scope) {
        current = scope.parent != null ? scope.parent : root;
    }

    public void discard(Scope scope) {
        close(scope);
        size = scope.sizeBefore;
    }

    /** Closes a scope, and lets its parent go on from where the scope ended. */
    public void keep(Scope scope) {
        hoist(scope);
        current.facts.putAll(scope.facts);
    }

    /** Adds {@code if (condition) arm} for a closed scope that always fails, so the code after it needs no else. */
    public void deadEnd(Value condition, Scope arm) {
        List<Statement> effects = arm.statements.stream()
                .filter(statement -> !(statement instanceof Compute || statement instanceof Statement.Load))
                .toList();
        if (effects.size() == 1 && effects.getFirst() instanceof Statement.Fail only) {
            add(new Statement.Fail(condition, only.fault()));
        } else {
            Region nothing = new Region(List.of(), List.of());
            add(new Statement.Branch(condition, new Region(arm.statements, List.of()), nothing, List.of()));
        }
    }

    /** Ends the program, which yields every output slot. */
    public Program build(List<Program.Port> ports, List<Value> outputs, int tripLimit) {
        Region body = new Region(root.statements, outputs);
        return DeadCode.prune(new Program(ports, body, variables, faults, tripLimit), TripBounds.of(body) > tripLimit);
    }

    /** Ends the body of a parallel loop, whose own loops have no limit. */
    public Program buildLoop(List<Value> results) {
        Region body = new Region(root.statements, results);
        return DeadCode.prune(new Program(List.of(), body, variables, faults, Integer.MAX_VALUE), false);
    }

    /** Ends a program whose loops and fault codes are those of another. */
    Program buildLike(Program source, List<Program.Port> ports, List<Value> outputs) {
        Region body = new Region(root.statements, outputs);
        return DeadCode.prune(
                new Program(ports, body, variables, source.faults(), source.tripLimit()), source.countsTrips());
    }

    /** The fault with which a program that never reaches its end stops, or one of them. */
    public String lastFault() {
        return switch (root.statements.getLast()) {
            case Statement.Fail fail -> faults.get(fail.fault() - 1);
            case Statement.Loop loop -> faults.get(loop.fault() - 1);
            default -> faults.getLast();
        };
    }

    /** Closes a scope and moves its statements to its parent, which does not learn the conditions that held in it. */
    void hoist(Scope scope) {
        close(scope);
        current.statements.addAll(scope.statements);
        current.computed.putAll(scope.computed);
    }

    int position() {
        return current.statements.size();
    }

    void insert(int position, Statement statement) {
        current.statements.add(position, statement);
        history.add(statement);
        size++;
    }

    /** The operands of a value, if the given operation made it; else none. */
    List<Value> operandsOf(Value value, Op op) {
        Compute definition = definitions.get(value);
        return definition != null && definition.op() == op ? definition.operands() : List.of();
    }

    private void add(Statement statement) {
        insert(position(), statement);
    }

    private @Nullable Value find(Object key) {
        for (Scope scope = current; scope != null; scope = scope.parent) {
            Value value = scope.computed.get(key);
            if (value != null) {
                return value;
            }
        }
        return null;
    }

    private void learn(Value condition, boolean holds) {
        if (!(condition instanceof Constant) && current.facts.put(condition, Value.ofBoolean(holds)) == null) {
            operandsOf(condition, Op.NOT).forEach(inner -> learn(inner, !holds));
            operandsOf(condition, holds ? Op.AND : Op.OR).forEach(part -> learn(part, holds));
        }
    }
}
