package dev.jceed.internal.gpu.source;

import dev.jceed.internal.model.Mode;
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
        if (route.derivesAtPoints()) {
            route.derive(Phase.DERIVE_BACK);
            sumDerivatives();
        }
        if (route.sweeps()) {
            writeColumns();
            route.sweep(Phase.SWEEP_BACK);
            scatter(Phase.SCATTER, (i, target) -> {
                String matrix = route.matrix(route.channels.get(i), 1);
                return Code.fill("from_tile<$>($, $);", matrix, route.tileLine(i, route.nodeLines(), 1), target);
            });
        } else {
            scatter(Phase.COLUMN_BACK, (i, target) -> {
                int channel = route.channels.get(i);
                return Code.fill("$::apply($[c], $);", route.columnMatrix(channel), route.column(channel), target);
            });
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
                String line = route.tileLine(i, frame.columns(), 1);
                code.line("to_tile<$>($[c], $);", route.columnMatrix(channel), route.column(channel), line);
            }
        });
    }

    /** {@code contract} gives the statement that leaves a channel's line of nodes in an array. */
    private void scatter(Phase phase, BiFunction<Integer, String, String> contract) {
        Lines lines = route.nodeLines();
        frame.eachComponent(phase, frame.writes(lines), components, code -> {
            code.line("double nodes[$][$];", route.channels.size(), route.nodes);
            StringBuilder sum = new StringBuilder();
            for (int i = 0; i < route.channels.size(); i++) {
                code.line(contract.apply(i, "nodes[" + i + "]"));
                sum.append(i == 0 ? "" : " + ").append(Code.fill("nodes[$][n]", i));
            }
            String write = frame.addressing.write(route.space, lines.inCube(route.nodes, "n"), "c", sum.toString());
            code.line("$ $", Code.loop("n", route.nodes), write);
        });
    }

    @Override
    public String write(Mode mode, int part, int component, String value) {
        return route.atPoint(Route.channel(mode, part), Integer.toString(component)) + " = " + value + ";";
    }

    @Override
    public int heldDoubles() {
        return route.heldDoubles();
    }
}
