package dev.jceed.internal.gpu.source;

import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.model.Mode;
import java.util.Optional;
import java.util.function.BiFunction;

/** Takes a space's outputs back along its {@link ContractionPlan} and sums them into the nodes: the transpose of an input. */
final class TensorOutput implements PointAccess.Output {
    private final ContractionPlan plan;
    private final KernelContext context;
    private final int components;

    TensorOutput(ContractionPlan plan) {
        this.plan = plan;
        context = plan.context;
        components = plan.space.components();
        lastBeforeScatter().ifPresent(this::holdOffsets);
        if (plan.derivesAtPoints()) {
            plan.moveParkedDerivatives(Phase.DEPOSIT);
            plan.derive(Phase.DERIVE_BACK);
            sumDerivatives();
        }
        if (plan.sweeps()) {
            writeColumns();
            plan.sweep(Phase.SWEEP_BACK);
            scatterFromTiles();
        } else {
            scatterFromColumns();
        }
    }

    /** The phase before the last barrier that the scatter follows, if there is one. */
    Optional<Phase> lastBeforeScatter() {
        return plan.sweeps()
                ? Optional.of(Phase.SWEEP_BACK)
                : plan.derivesAtPoints() ? Optional.of(Phase.DERIVE_BACK) : Optional.empty();
    }

    private void holdOffsets(Phase phase) {
        CppCode code = context.phase(phase);
        if (plan.sweeps()) {
            Walk walk = plan.nodeWalk();
            context.addressing(walk)
                    .hold(code, context.has(walk), plan.space, walk.inCube(plan.nodes, "n"), plan.nodes);
        } else {
            ElementLines lines = plan.nodeLines();
            context.addressing.hold(code, context.has(lines), plan.space, lines.inCube(plan.nodes, "n"), plan.nodes);
        }
    }

    private void sumDerivatives() {
        context.eachComponent(Phase.COLUMN_BACK, context.has(context.columns()), components, code -> {
            StringBuilder sum = new StringBuilder("along[k]");
            for (int d = 0; d < context.lastDirection(); d++) {
                sum.append(" + ").append(plan.inTile(d, "c"));
            }
            String assign = plan.space.has(Mode.INTERP) ? "+=" : "=";
            code.line("double along[$];", context.points);
            code.line("$::apply($[c], along);", plan.derivative(), plan.column(context.lastDirection()));
            code.each("k", context.points, "$ $ $;", plan.inColumn(ContractionPlan.VALUE, "c"), assign, sum);
        });
    }

    private void writeColumns() {
        context.eachComponent(Phase.COLUMN_BACK, context.has(context.columns()), components, code -> {
            for (int i = 0; i < plan.channels.size(); i++) {
                int channel = plan.channels.get(i);
                String line = plan.tileColumn(i);
                code.line("to_tile<$>($[c], $);", plan.columnMatrix(channel), plan.column(channel), line);
            }
        });
    }

    private void scatterFromColumns() {
        ElementLines lines = plan.nodeLines();
        scatter(
                Phase.COLUMN_BACK,
                context.writes(lines),
                context.addressing,
                lines.inCube(plan.nodes, "n"),
                (i, target) -> {
                    int channel = plan.channels.get(i);
                    return CppCode.fill("$::apply($[c], $);", plan.columnMatrix(channel), plan.column(channel), target);
                });
    }

    private void scatterFromTiles() {
        Walk walk = plan.nodeWalk();
        boolean joins = declareJoins(walk);
        String condition = (context.has(walk).isEmpty() ? "" : context.has(walk) + " && ") + walk.index(Walk.ELEMENT)
                + " < count" + (joins ? " && !gives" + plan.space.index() : "");
        scatter(Phase.SCATTER, condition, context.addressing(walk), walk.inCube(plan.nodes, "n"), (i, target) -> {
            String matrix = plan.matrix(plan.channels.get(i), 1);
            String line = plan.tileLine(i, walk, 1);
            return joins
                    ? CppCode.fill(
                            "from_tiles<$>($, takes$, $ - ELEMENT, $);",
                            matrix,
                            line,
                            plan.space.index(),
                            plan.nodes - 1,
                            target)
                    : CppCode.fill("from_tile<$>($, $);", matrix, line, target);
        });
    }

    /**
     * Where two elements of a block share a face across x, the later takes the earlier's lines in it, and scatters the
     * sum. That saves those atomics, and the rest then fall on one unbroken run of the vector.
     */
    private boolean declareJoins(Walk walk) {
        if (!(plan.space.map() instanceof ElementMap.Offsets map) || map.orientation() != null || plan.nodes < 2) {
            return false;
        }
        String table = context.signature.table("char", "joins", map.offsets().joins(map.nodes(), plan.nodes));
        String x = walk.index(0);
        String local = walk.index(Walk.ELEMENT);
        int index = plan.space.index();
        context.prefetches.line("const int joined$ = ELEMENTS > 1 ? $[$_e] : 0;", index, table, walk.name());
        CppCode code = context.phase(Phase.SCATTER);
        code.line("const bool takes$ = (joined$ & 1) != 0 && $ == 0 && $ > 0;", index, index, x, local);
        code.line(
                "const bool gives$ = (joined$ & 2) != 0 && $ == $ && $ < ELEMENTS - 1;",
                index,
                index,
                x,
                plan.nodes - 1,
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
            code.line("double nodes[$][$];", plan.channels.size(), plan.nodes);
            StringBuilder sum = new StringBuilder();
            for (int i = 0; i < plan.channels.size(); i++) {
                code.line(contract.apply(i, "nodes[" + i + "]"));
                sum.append(i == 0 ? "" : " + ").append(CppCode.fill("nodes[$][n]", i));
            }
            String write = addressing.write(plan.space, node, "c", sum.toString());
            code.each("n", plan.nodes, write);
        });
    }

    @Override
    public String write(Mode mode, int part, int component, String value) {
        String result = context.takesTurns() ? "JCEED_SETTLED(" + value + ")" : value;
        return plan.atPoint(ContractionPlan.channel(mode, part), component) + " = " + result + ";";
    }
}
