package dev.jceed.fem;

import static dev.jceed.fem.GridNodes.BASIS;
import static dev.jceed.fem.PointPhysics.CONSTANTS;
import static dev.jceed.fem.PointPhysics.STATE;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Norm;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Restriction;
import dev.jceed.fem.BoxGrid.Axes;
import dev.jceed.internal.fem.solver.Workspace;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.stream.Stream;

/** One body's points on the device, and their operators. A step writes only the next values, until it is committed. */
final class Swarm {
    /** The operators for one assignment of points to cells. */
    private record Operators(Workspace space, Operator spread, Operator kick, Operator drift) {}

    final PointBody body;

    private final Workspace space;
    private final GridNodes nodes;
    private final Axes axes;
    private final QFunction spreading;
    private final QFunction drifting;
    private final CeedVector constants;
    private final CeedVector reference;
    private final CeedVector nextReference;
    private final CeedVector news;
    private final int[] cells;
    private CeedVector state;
    private CeedVector nextState;
    private CeedVector velocity;
    private CeedVector nextVelocity;
    private Operators operators;

    /** Of the step in hand. It is empty if no point has any. */
    private double[] lastNews = {};

    private boolean stale;
    long rebuilds;
    long compilations;

    Swarm(Workspace space, GridNodes nodes, PointBody body, MethodHandles.Lookup lookup) {
        this.space = space;
        this.nodes = nodes;
        this.body = body;
        axes = nodes.grid.axes();
        spreading = PointPhysics.spread(body.material, lookup);
        drifting = PointPhysics.drift(axes);
        cells = new int[body.count()];
        Arrays.setAll(cells, point -> axes.cell(body.positions, 3 * point));
        constants = vector(
                CONSTANTS,
                (point, c) -> c == 0
                        ? body.mass(point)
                        : 2 * body.volumes[point] / axes.axis(c - 1).spacing());
        reference = vector(3, (point, d) -> axes.axis(d).reference(body.positions[3 * point + d]));
        state = vector(
                STATE, (point, c) -> c < 3 ? body.positions[3 * point + c] : c == PointPhysics.CELL ? cells[point] : 0);
        velocity = vector(3, (point, c) -> body.velocities[3 * point + c]);
        nextReference = space.vector(reference.length());
        nextState = space.vector(state.length());
        nextVelocity = space.vector(velocity.length());
        news = space.vector(cells.length);
        operators = build();
        space.onClose(() -> operators.space.close());
    }

    private CeedVector vector(int components, Tensor.Entries byPoint) {
        double[] values = new double[components * cells.length];
        Arrays.setAll(values, i -> byPoint.at(i / components, i % components));
        CeedVector vector = space.vector(values.length);
        vector.copyFrom(values);
        return vector;
    }

    /** Empty cells are listed too, so that the grid's tables and the kernels never change. */
    private Restriction sortedByCell() {
        int[] starts = new int[nodes.grid.cellCount() + 1];
        for (int cell : cells) {
            starts[cell]++;
        }
        Arrays.parallelPrefix(starts, Integer::sum);
        int[] order = new int[cells.length];
        for (int point = cells.length - 1; point >= 0; point--) {
            order[--starts[cells[point]]] = point;
        }
        return Restriction.atPoints(3, cells.length, starts, order);
    }

    private Operators build() {
        Ceed ceed = space.ceed();
        Restriction points = sortedByCell();
        Operator.Builder spread = ceed.operator(spreading)
                .atPoints(points, reference)
                .passive("constants", points.withComponents(CONSTANTS), constants)
                .passive("state", points.withComponents(STATE), state)
                .passive("velocity", points, velocity)
                .passive("mass", nodes.scalars, BASIS, nodes.mass)
                .passive("momentum", nodes.vectors, BASIS, nodes.momentum)
                .passive("force", nodes.vectors, BASIS, nodes.force);
        Operator.Builder kick = ceed.operator(PointPhysics.KICK)
                .atPoints(points, reference)
                .active("change", nodes.vectors, BASIS)
                .passive("constants", points.withComponents(CONSTANTS), constants)
                .passive("velocity", points, velocity)
                .passive("next", points, nextVelocity)
                .active("momentum", nodes.vectors, BASIS);
        Operator.Builder drift = ceed.operator(drifting)
                .atPoints(points, reference)
                .active("velocity", nodes.vectors, BASIS)
                .active("slopes", nodes.vectors, BASIS)
                .passive("state", points.withComponents(STATE), state)
                .active("next", points.withComponents(STATE))
                .passive("reference", points, nextReference)
                .passive("news", points.withComponents(1), news);
        return Workspace.build(
                space.toString(),
                ceed,
                space.arena(),
                own -> new Operators(own, built(spread, own), built(kick, own), built(drift, own)));
    }

    private static Operator built(Operator.Builder builder, Workspace owner) {
        Operator operator = builder.build(owner.arena());
        owner.onClose(operator::close);
        return operator;
    }

    /** The new operators come before the old ones go, which keeps their kernels and the grid's tables loaded. */
    private void rebuild() {
        Operators old = operators;
        operators = build();
        stale = false;
        rebuilds++;
        compilations += Stream.of(operators.spread, operators.kick, operators.drift)
                .filter(operator -> operator.plan().compiled())
                .count();
        old.space.close();
    }

    /** Adds the points' mass, momentum and forces to the nodes'. */
    void spread() {
        if (stale) {
            rebuild();
        }
        operators.spread.bind("state", state);
        operators.spread.bind("velocity", velocity);
        operators.spread.addAll();
    }

    /** Finds the next velocities from a share of the present ones, and adds their momentum to the nodes' next. */
    void kick(double kept, CeedVector change) {
        kick(kept, change, nextVelocity, nodes.nextMomentum);
    }

    /** Adds the momentum that the points would have at the nodes' velocity. Their next places are free until the drift. */
    void weigh(CeedVector nodalVelocity, CeedVector momentum) {
        kick(0, nodalVelocity, nextReference, momentum);
    }

    private void kick(double kept, CeedVector change, CeedVector next, CeedVector momentum) {
        operators.kick.set(new PointPhysics.Kick(kept));
        operators.kick.bind("velocity", velocity);
        operators.kick.bind("next", next);
        operators.kick.add(change, momentum);
    }

    void drift(double time, CeedVector nodalVelocity) {
        operators.drift.set(new PointPhysics.Drift(axes, time));
        operators.drift.bind("state", state);
        operators.drift.apply(nodalVelocity, nextState);
    }

    /**
     * Waits for the drift, and throws if a point cannot take it.
     *
     * @param first the number of this body's first point among all
     */
    void check(int first, double time) {
        lastNews = news.norm(Norm.MAX) == 0 ? new double[0] : news.toArray();
        for (int point = 0; point < lastNews.length; point++) {
            if (lastNews[point] < 0) {
                double[] place = Arrays.copyOfRange(state.toArray(), STATE * point, STATE * point + 3);
                throw new MaterialPointException(first + point, place, time, (int) lastNews[point]);
            }
        }
    }

    void commit() {
        reference.copyFrom(nextReference);
        CeedVector spareState = state;
        state = nextState;
        nextState = spareState;
        CeedVector spareVelocity = velocity;
        velocity = nextVelocity;
        nextVelocity = spareVelocity;
        for (int point = 0; point < lastNews.length; point++) {
            if (lastNews[point] > 0) {
                cells[point] = (int) lastNews[point] - 1;
                stale = true;
            }
        }
    }

    double[] states() {
        return state.toArray();
    }

    double[] nextVelocities() {
        return nextVelocity.toArray();
    }
}
