package dev.jceed.internal.cpu.bytecode;

import dev.jceed.internal.cpu.bytecode.Sections.Section;
import dev.jceed.internal.ir.Op;
import dev.jceed.internal.ir.Region;
import dev.jceed.internal.ir.Statement;
import dev.jceed.internal.ir.Statement.Branch;
import dev.jceed.internal.ir.Statement.Compute;
import dev.jceed.internal.ir.Statement.Loop;
import dev.jceed.internal.ir.Type;
import dev.jceed.internal.ir.Value;
import dev.jceed.internal.ir.Value.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Cuts a branch or a loop that is too long for one method into short sections, and the control between them. What its
 * regions yield is passed on by copies, which are cut like any other statements, so a variable may be set in several places.
 */
final class Outline {
    sealed interface Node {}

    record Straight(Section section) implements Node {}

    record Conditional(Variable condition, List<Node> whenTrue, List<Node> whenFalse) implements Node {}

    /** Runs {@code body}, and while {@code again} holds, {@code next} and then {@code body} once more. */
    record Repeat(List<Node> body, Variable again, List<Node> next, int fault) implements Node {}

    /** Its own variables have negative ids, which no program uses. */
    private int lastId;

    List<Node> of(List<Statement> statements) {
        List<Node> nodes = new ArrayList<>();
        for (Statement statement : statements) {
            if (!Sections.isLong(statement)) {
                append(nodes, statement);
            } else if (statement instanceof Branch branch) {
                Variable condition = fresh(Type.BOOLEAN);
                append(nodes, copy(condition, branch.condition()));
                nodes.add(
                        new Conditional(condition, side(branch, branch.whenTrue()), side(branch, branch.whenFalse())));
            } else {
                addLoop(nodes, (Loop) statement);
            }
        }
        return nodes;
    }

    private List<Node> side(Branch branch, Region region) {
        List<Node> nodes = of(region.statements());
        appendCopies(nodes, branch.results(), region.yields());
        return nodes;
    }

    private void addLoop(List<Node> nodes, Loop loop) {
        appendCopies(nodes, loop.carried(), loop.initial());
        List<Node> body = of(loop.body().statements());
        Variable again = fresh(Type.BOOLEAN);
        append(body, copy(again, loop.repeat()));
        List<Node> next = new ArrayList<>();
        appendCopies(next, loop.carried(), loop.next());
        nodes.add(new Repeat(body, again, next, loop.fault()));
        appendCopies(nodes, loop.results(), loop.last());
    }

    /** A value that is also a target is saved first, since a loop may permute its variables. */
    private void appendCopies(List<Node> nodes, List<Variable> targets, List<Value> values) {
        Set<Value> overwritten = new HashSet<>(targets);
        List<Value> sources = new ArrayList<>(values);
        for (int i = 0; i < sources.size(); i++) {
            if (overwritten.contains(sources.get(i))) {
                Variable saved = fresh(sources.get(i).type());
                append(nodes, copy(saved, sources.set(i, saved)));
            }
        }
        for (int i = 0; i < sources.size(); i++) {
            append(nodes, copy(targets.get(i), sources.get(i)));
        }
    }

    private static void append(List<Node> nodes, Statement statement) {
        if (nodes.isEmpty() || !(nodes.getLast() instanceof Straight last && last.section.tryToAdd(statement))) {
            nodes.add(new Straight(new Section(statement)));
        }
    }

    /** A conversion to the type that a value has takes no instruction. */
    private static Statement copy(Variable target, Value value) {
        Op conversion =
                switch (target.type()) {
                    case DOUBLE -> Op.TO_DOUBLE;
                    case LONG -> Op.TO_LONG;
                    case INT, BOOLEAN -> Op.TO_INT;
                };
        return new Compute(target, conversion, List.of(value));
    }

    private Variable fresh(Type type) {
        return new Variable(type, --lastId);
    }
}
