package dev.jceed.internal.gpu.source;

import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.model.Mode;
import java.util.Optional;
import java.util.function.BiFunction;

/** Takes a space's outputs back along its {@link Route} and sums them into the nodes: the transpose of an input. */
final class TensorOutput implements Leg.Output {
    private final Route route;
    private final Frame frame;
    private final int components;

    TensorOutput(Route route) {
        this.route = route;
        frame = route.frame;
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
        Code code = frame.phase(phase);
        if (route.sweeps()) {
            Walk walk = route.nodeWalk();
            frame.addressing(walk).hold(code, frame.has(walk), route.space, walk.inCube(route.nodes, "n"), route.nodes);
        } else {
            Lines lines = route.nodeLines();
            frame.addressing.hold(code, frame.has(lines), route.space, lines.inCube(route.nodes, "n"), route.nodes);
        }
    }

    private void sumDerivatives() {
        frame.eachComponent(Phase.COLUMN_BACK, frame.has(frame.columns()), components, code -> {
            StringBuilder sum = new StringBuilder("along[k]");
            for (int d = 0; d < frame.lastDirection(); d++) {
                sum.append(" + ").append(route.atPoint(d, "c"));
            }
            String assign = route.space.has(Mode.INTERP) ? "+=" : "=";
            code.line("double along[$];", frame.points);
            code.line("$::apply($[c], along);", route.derivative(), route.column(frame.lastDirection()));
            code.line("$ $ $ $;", Code.loop("k", frame.points), route.atPoint(Route.VALUE, "c"), assign, sum);
        });
    }

    private void writeColumns() {
        frame.eachComponent(Phase.COLUMN_BACK, frame.has(frame.columns()), components, code -> {
            for (int i = 0; i < route.channels.size(); i++) {
                int channel = route.channels.get(i);
                String line = route.tileColumn(i);
                code.line("to_tile<$>($[c], $);", route.columnMatrix(channel), route.column(channel), line);
            }
        });
    }

    private void scatterFromColumns() {
        Lines lines = route.nodeLines();
        scatter(
                Phase.COLUMN_BACK,
                frame.writes(lines),
                frame.addressing,
                lines.inCube(route.nodes, "n"),
                (i, target) -> {
                    int channel = route.channels.get(i);
                    return Code.fill("$::apply($[c], $);", route.columnMatrix(channel), route.column(channel), target);
                });
    }

    private void scatterFromTiles() {
        Walk walk = route.nodeWalk();
        boolean joins = declareJoins(walk);
        String condition = (frame.has(walk).isEmpty() ? "" : frame.has(walk) + " && ") + walk.index(Walk.ELEMENT)
                + " < count" + (joins ? " && !gives" + route.space.index() : "");
        scatter(Phase.SCATTER, condition, frame.addressing(walk), walk.inCube(route.nodes, "n"), (i, target) -> {
            String matrix = route.matrix(route.channels.get(i), 1);
            String line = route.tileLine(i, walk, 1);
            return joins
                    ? Code.fill(
                            "from_tiles<$>($, takes$, $ - ELEMENT, $);",
                            matrix,
                            line,
                            route.space.index(),
                            route.nodes - 1,
                            target)
                    : Code.fill("from_tile<$>($, $);", matrix, line, target);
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
        String table = frame.signature.table("char", "joins", map.offsets().joins(map.nodes(), route.nodes));
        String x = walk.index(0);
        String local = walk.index(Walk.ELEMENT);
        int index = route.space.index();
        frame.prefetches.line("const int joined$ = ELEMENTS > 1 ? $[$_e] : 0;", index, table, walk.name());
        Code code = frame.phase(Phase.SCATTER);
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
            Node node,
            BiFunction<Integer, String, String> contract) {
        frame.eachComponent(phase, condition, components, code -> {
            code.line("double nodes[$][$];", route.channels.size(), route.nodes);
            StringBuilder sum = new StringBuilder();
            for (int i = 0; i < route.channels.size(); i++) {
                code.line(contract.apply(i, "nodes[" + i + "]"));
                sum.append(i == 0 ? "" : " + ").append(Code.fill("nodes[$][n]", i));
            }
            String write = addressing.write(route.space, node, "c", sum.toString());
            code.line("$ $", Code.loop("n", route.nodes), write);
        });
    }

    @Override
    public String write(Mode mode, int part, int component, String value) {
        return route.atPoint(Route.channel(mode, part), Integer.toString(component)) + " = " + value + ";";
    }
}
