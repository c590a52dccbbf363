package dev.jceed.internal.gpu.source;

import dev.jceed.internal.model.Mode;
import java.util.function.Consumer;

/** Gathers a space's nodes and takes them along its {@link ContractionPlan} to the points. */
final class TensorInput implements PointAccess.Input {
    private final ContractionPlan route;
    private final KernelContext context;
    private final int components;

    TensorInput(ContractionPlan route) {
        this.route = route;
        context = route.context;
        components = route.space.components();
        if (route.sweeps()) {
            gatherToTiles();
            route.sweep(Phase.SWEEP);
            readColumns();
        } else {
            gatherToColumns();
        }
        if (route.derivesAtPoints()) {
            startDerivatives();
            route.derive(Phase.DERIVE);
        }
    }

    private void gather(Phase phase, String condition, String entry, Consumer<CppCode> use) {
        context.eachComponent(phase, condition, components, code -> {
            code.line("double nodes[$];", route.nodes);
            code.line("$ nodes[n] = $;", CppCode.loop("n", route.nodes), entry);
            use.accept(code);
        });
    }

    private void gatherToColumns() {
        ElementLines lines = route.nodeLines();
        String entry = context.addressing.load(route.space, lines.inCube(route.nodes, "n"), "c");
        gather(Phase.DECLARE, context.has(lines), entry, code -> {
            for (int channel : route.channels) {
                code.line("$::apply(nodes, $[c]);", route.columnMatrix(channel), route.column(channel));
            }
        });
    }

    private void gatherToTiles() {
        Walk walk = route.nodeWalk();
        String entry = context.addressing(walk).load(route.space, walk.inCube(route.nodes, "n"), "c");
        gather(Phase.GATHER, context.has(walk), entry, code -> {
            for (int i = 0; i < route.channels.size(); i++) {
                String matrix = route.matrix(route.channels.get(i), 1);
                code.line("to_tile<$>(nodes, $);", matrix, route.tileLine(i, walk, 1));
            }
        });
    }

    private void readColumns() {
        context.eachComponent(Phase.COLUMN, context.has(context.columns()), components, code -> {
            for (int i = 0; i < route.channels.size(); i++) {
                int channel = route.channels.get(i);
                String line = route.tileColumn(i);
                code.line("from_tile<$>($, $[c]);", route.columnMatrix(channel), line, route.column(channel));
            }
        });
    }

    /** Differentiates along the column, and leaves a copy of it in a tile for each other direction. */
    private void startDerivatives() {
        String values = route.column(ContractionPlan.VALUE);
        context.eachComponent(Phase.COLUMN, context.has(context.columns()), components, code -> {
            for (int d = 0; d < context.lastDirection(); d++) {
                String line = route.tileColumn(d);
                code.line("to_tile<$>($[c], $);", ConstantTables.identity(context.points), values, line);
            }
            code.line("$::apply($[c], $[c]);", route.derivative(), values, route.column(context.lastDirection()));
        });
    }

    @Override
    public String read(Mode mode, int part, int component) {
        return route.atPoint(ContractionPlan.channel(mode, part), Integer.toString(component));
    }
}
