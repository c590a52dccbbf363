package dev.jceed.internal.gpu.source;

import dev.jceed.internal.model.Mode;
import java.util.function.Consumer;

/** Gathers a space's nodes and takes them along its {@link Route} to the points. */
final class TensorInput implements Leg.Input {
    private final Route route;
    private final Frame frame;
    private final int components;

    TensorInput(Route route) {
        this.route = route;
        frame = route.frame;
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

    private void gather(Phase phase, String condition, String entry, Consumer<Code> use) {
        frame.eachComponent(phase, condition, components, code -> {
            code.line("double nodes[$];", route.nodes);
            code.line("$ nodes[n] = $;", Code.loop("n", route.nodes), entry);
            use.accept(code);
        });
    }

    private void gatherToColumns() {
        Lines lines = route.nodeLines();
        String entry = frame.addressing.load(route.space, lines.inCube(route.nodes, "n"), "c");
        gather(Phase.DECLARE, frame.has(lines), entry, code -> {
            for (int channel : route.channels) {
                code.line("$::apply(nodes, $[c]);", route.columnMatrix(channel), route.column(channel));
            }
        });
    }

    private void gatherToTiles() {
        Walk walk = route.nodeWalk();
        String entry = frame.addressing(walk).load(route.space, walk.inCube(route.nodes, "n"), "c");
        gather(Phase.GATHER, frame.has(walk), entry, code -> {
            for (int i = 0; i < route.channels.size(); i++) {
                String matrix = route.matrix(route.channels.get(i), 1);
                code.line("to_tile<$>(nodes, $);", matrix, route.tileLine(i, walk, 1));
            }
        });
    }

    private void readColumns() {
        frame.eachComponent(Phase.COLUMN, frame.has(frame.columns()), components, code -> {
            for (int i = 0; i < route.channels.size(); i++) {
                int channel = route.channels.get(i);
                String line = route.tileColumn(i);
                code.line("from_tile<$>($, $[c]);", route.columnMatrix(channel), line, route.column(channel));
            }
        });
    }

    /** Differentiates along the column, and leaves a copy of it in a tile for each other direction. */
    private void startDerivatives() {
        String values = route.column(Route.VALUE);
        frame.eachComponent(Phase.COLUMN, frame.has(frame.columns()), components, code -> {
            for (int d = 0; d < frame.lastDirection(); d++) {
                String line = route.tileColumn(d);
                code.line("to_tile<$>($[c], $);", Tables.identity(frame.points), values, line);
            }
            code.line("$::apply($[c], $[c]);", route.derivative(), values, route.column(frame.lastDirection()));
        });
    }

    @Override
    public String read(Mode mode, int part, int component) {
        return route.atPoint(Route.channel(mode, part), Integer.toString(component));
    }
}
