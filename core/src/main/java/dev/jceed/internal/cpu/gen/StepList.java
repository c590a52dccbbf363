package dev.jceed.internal.cpu.gen;

import dev.jceed.internal.cpu.bytecode.Routines;
import dev.jceed.internal.cpu.bytecode.Sweep;
import dev.jceed.internal.model.Matrix;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The steps on one side of the physics. They are always given from the nodes towards the points: the output side
 * transposes each, and runs them backwards.
 */
final class StepList {
    static final Matrix COPY = Matrix.identity(1);

    /** About how much lies between the sweeps along x and y. */
    private static final int PLANES_PACKS = 200;

    /** A run of an element's points that the physics takes at once. */
    record Slab(int first, int points) {}

    private record SweepKey(Matrix matrix, boolean adds) {}

    final boolean output;
    final Scratch scratch;
    final Routines routines;
    private final List<Step> whole = new ArrayList<>();
    private final List<Function<Slab, Step>> bySlab = new ArrayList<>();
    private final Map<SweepKey, Sweep> sweeps = new HashMap<>();

    StepList(boolean output, Scratch scratch, Routines routines) {
        this.output = output;
        this.scratch = scratch;
        this.routines = routines;
    }

    /** Adds a step that runs once for a batch, before the first slab or after the last. */
    void add(Step step) {
        whole.add(step);
    }

    void addToSlabs(Function<Slab, Step> step) {
        bySlab.add(step);
    }

    List<Step> steps() {
        return output ? whole.reversed() : whole;
    }

    List<Step> steps(Slab slab) {
        return (output ? bySlab.reversed() : bySlab)
                .stream().map(step -> step.apply(slab)).toList();
    }

    Scratch.Block field(int rows, long packs, boolean local) {
        return scratch.field(output, rows, packs, local);
    }

    /**
     * A matrix along the middle index of a box, between two places in the scratch.
     *
     * @param shared whether a later step also takes the node side, to which an output must then add
     */
    Step sweep(Matrix matrix, long nodeSide, long pointSide, long inner, long outer, boolean shared) {
        Sweep sweep = sweeps.computeIfAbsent(
                new SweepKey(matrix, output && shared),
                key -> Sweep.of(output ? matrix.transpose() : matrix, key.adds, routines));
        long from = output ? pointSide : nodeSide;
        long to = output ? nodeSide : pointSide;
        return new Step.Pass(sweep, from, to, inner, outer);
    }

    /** Adds the sweeps of a tensor product of matrices of one shape, given by direction. An output may lose its point side. */
    void addProduct(List<Matrix> factors, long nodeSide, long pointSide, boolean shared) {
        int[] directions = IntStream.range(0, factors.size())
                .filter(d -> !factors.get(d).isIdentity())
                .toArray();
        if (directions.length == 0) {
            add(sweep(
                    COPY,
                    nodeSide,
                    pointSide,
                    (long) Math.pow(factors.getFirst().rows(), factors.size()),
                    1,
                    shared));
        }
        if (directions.length == 3
                && factors.getLast().rows() >= factors.getLast().columns()
                && Sweep.holdsLines(factors.getLast())) {
            addByPlanes(factors, nodeSide, pointSide, shared);
            return;
        }
        long from = nodeSide;
        for (int i = 0; i < directions.length; i++) {
            int d = directions[i];
            Matrix factor = factors.get(d);
            long inner = (long) Math.pow(factor.rows(), d);
            long outer = (long) Math.pow(factor.columns(), factors.size() - 1 - d);
            long to = i == directions.length - 1
                    ? pointSide
                    : scratch.temporary("sweep " + i, 1, inner * factor.rows() * outer)
                            .offset();
            add(sweep(factor, from, to, inner, outer, shared && i == 0));
            from = to;
        }
    }

    /** Goes along x and y a few planes at a time, and then along z in place, so that less has to fit into the first cache. */
    private void addByPlanes(List<Matrix> factors, long nodeSide, long pointSide, boolean shared) {
        int nodes = factors.getFirst().columns();
        long points = factors.getFirst().rows();
        long each = Math.ceilDiv(nodes, Math.ceilDiv(points * nodes * nodes, PLANES_PACKS));
        long between = scratch.temporary("sweep 0", 1, each * nodes * points).offset();
        for (long plane = 0; plane < nodes; plane += each) {
            long planes = Math.min(each, nodes - plane);
            add(sweep(
                    factors.get(0),
                    nodeSide + plane * nodes * nodes * scratch.pack,
                    between,
                    1,
                    planes * nodes,
                    shared));
            add(sweep(
                    factors.get(1),
                    between,
                    pointSide + plane * points * points * scratch.pack,
                    points,
                    planes,
                    false));
        }
        add(sweep(factors.get(2), pointSide, pointSide, points * points, 1, false));
    }
}
