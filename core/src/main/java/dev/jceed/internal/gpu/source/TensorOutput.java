package dev.jceed.internal.gpu.source;

import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.model.Mode;
import java.util.Optional;
import java.util.function.BiFunction;

/** Takes a space's outputs back along its {@link ContractionPlan} and sums them into the nodes: the transpose of an input. */
final class TensorOutput implements PointAccess.Output {
    private final ContractionPlan route;
    private final KernelContext context;
    private final int components;

    TensorOutput(ContractionPlan route) {
        this.route = route;
        context = route.context;
        components = route.space.components();
        lastBeforeScatter().ifPresent(this::holdOffsets);
        if (route.derivesAtPoints()) {
            route.derive(Phase.DERIVE_BACK);
            sumDerivatives();
        }
        if (route.sweeps()) {
            writeColumns();
            route.sweep(Phase.SWEEP_BACK);
            scatterFromTiles();
        } else {
            scatterFromColumns();
        }
    }

    /** The phase before the last barrier that the scatter follows, if there is one. */
    Optional<Phase> lastBeforeScatter() {
        return route.sweeps()
                ? Optional.of(Phase.SWEEP_BACK)
                : route.derivesAtPoints() ? Optional.of(Phase.DERIVE_BACK) : Optional.empty();
    }

    private void holdOffsets(Phase phase) {
        CppCode code = context.phase(phase);
        if (route.sweeps()) {
            Walk walk = route.nodeWalk();
            context.addressing(walk)
                    .hold(code, context.has(walk), route.space, walk.inCube(route.nodes, "n"), route.nodes);
        } else {
            ElementLines lines = route.nodeLines();
            context.addressing.hold(code, context.has(lines), route.space, lines.inCube(route.nodes, "n"), route.nodes);
        }
    }

    private void sumDerivatives() {
        context.eachComponent(Phase.COLUMN_BACK, context.has(context.columns()), components, code -> {
            StringBuilder sum = new StringBuilder("along[k]");
            for (int d = 0; d < context.lastDirection(); d++) {
                sum.append(" + ").append(route.atPoint(d, "c"));
            }
            String assign = route.space.has(Mode.INTERP) ? "+=" : "=";
            code.line("double along[$];", context.points);
            code.line("$::apply($[c], along);", route.derivative(), route.column(context.lastDirection()));
            code.line(
                    "$ $ $ $;",
                    CppCode.loop("k", context.points),
                    route.atPoint(ContractionPlan.VALUE, "c"),
                    assign,
                    sum);
        });
    }

    private void writeColumns() {
        context.eachComponent(Phase.COLUMN_BACK, context.has(context.columns()), components, code -> {
            for (int i = 0; i < route.channels.size(); i++) {
                int channel = route.channels.get(i);
                String line = route.tileColumn(i);
                code.line("to_tile<$>($[c], $);", route.columnMatrix(channel), route.column(channel), line);
            }
        });
    }

    private void scatterFromColumns() {
        ElementLines lines = route.nodeLines();
        scatter(
                Phase.COLUMN_BACK,
                context.writes(lines),
                context.addressing,
                lines.inCube(route.nodes, "n"),
                (i, target) -> {
                    int channel = route.channels.get(i);
                    return CppCode.fill(
                            "$::apply($[c], $);", route.columnMatrix(channel), route.column(channel), target);
                });
    }

    private void scatterFromTiles() {
        Walk walk = route.nodeWalk();
        boolean joins = declareJoins(walk);
        String condition = (context.has(walk).isEmpty() ? "" : context.has(walk) + " && ") + walk.index(Walk.ELEMENT)
                + " < count" + (joins ? " && !gives" + route.space.index() : "");
        scatter(Phase.SCATTER, condition, context.addressing(walk), walk.inCube(route.nodes, "n"), (i, target) -> {
            String matrix = route.matrix(route.channels.get(i), 1);
            String line = route.tileLine(i, walk, 1);
            return joins
                    ? CppCode.fill(
                            "from_tiles<$>($, takes$, $ - ELEMENT, $);",
                            matrix,
                            line,
                            route.space.index(),
                            route.nodes - 1,
                            target)
                    : CppCode.fill("from_tile<$>($, $);", matrix, line, target);
        });
    }

    /**
     * Where two elements of a block share a face across x, the later takes the earlier's lines in it, and scatters the
     * sum. That saves those atomics, and the rest then fall on one unbroken run of the vector.
     */
    private boolean declareJoins(Walk walk) {
        if (!(route.space.map() instanceof ElementMap.Offsets map) || map.orientation() != null || route.nodes < 2) {
            return false;
        }
        String table = context.signature.table("char", "joins", map.offsets().joins(map.nodes(), route.nodes));
        String x = walk.index(0);
        String local = walk.index(Walk.ELEMENT);
        int index = route.space.index();
        context.prefetches.line("const int joined$ = ELEMENTS > 1 ? $[$_e] : 0;", index, table, walk.name());
        CppCode code = context.phase(Phase.SCATTER);
        code.line("const bool takes$ = (joined$ & 1) != 0 && $ == 0 && $ > 0;", index, index, x, local);
        code.line(
                "const bool gives$ = (joined$ & 2) != 0 && $ == $ && $ < ELEMENTS - 1;",
                index,
                index,
                x,
                route.nodes - 1,
                local);
        return true;
    }

    /** {@code contract} gives the statement that leaves a channel's line of nodes in an array. */
    private void scatter(
            Phase phase,
            String condition,
            Addressing addressing,
            NodeIndex node,
            BiFunction<Integer, String, String> contract) {
        context.eachComponent(phase, condition, components, code -> {
            code.line("double nodes[$][$];", route.channels.size(), route.nodes);
            StringBuilder sum = new StringBuilder();
            for (int i = 0; i < route.channels.size(); i++) {
                code.line(contract.apply(i, "nodes[" + i + "]"));
                sum.append(i == 0 ? "" : " + ").append(CppCode.fill("nodes[$][n]", i));
            }
            String write = addressing.write(route.space, node, "c", sum.toString());
            code.line("$ $", CppCode.loop("n", route.nodes), write);
        });
    }

    @Override
    public String write(Mode mode, int part, int component, String value) {
        return route.atPoint(ContractionPlan.channel(mode, part), Integer.toString(component)) + " = " + value + ";";
    }
}
