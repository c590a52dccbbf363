package dev.jceed.internal.workloads;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Gallery;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Restriction;
import dev.jceed.internal.bakeoff.Case;
import dev.jceed.internal.bakeoff.Layout;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A workload at one size and layout, from which either library builds its operator. */
public record WorkloadInstance(Physics physics, Cells cells, Layout layout) {

    int components() {
        return physics instanceof Physics.Elasticity ? 3 : 1;
    }

    /** The bake-off's formula. */
    public double[] input() {
        return layout.tabulate(cells.nodeCount(), components(), Case::input);
    }

    /** Builds jceed's operator. It and all that it needs belong to the arena. */
    public Operator build(Ceed ceed, Arena arena) {
        Basis basis = cells.basis();
        int dimension = basis.dimension();
        return switch (physics) {
            case Physics.Laplace(int parts) -> {
                List<Operator> all = IntStream.range(0, parts)
                        .mapToObj(part -> withGeometry(
                                ceed,
                                Gallery.poissonBuild(dimension),
                                dimension * (dimension + 1) / 2,
                                Gallery.poisson(dimension, 1),
                                new Run(part, parts),
                                arena))
                        .toList();
                yield parts == 1 ? all.getFirst() : ceed.composite(all).build(arena);
            }
            case Physics.Elasticity(double[] displacement) -> {
                Operator jacobian = withGeometry(
                                ceed, NeoHookean.geometry(), NeoHookean.FACTORS, NeoHookean.residual(), Run.ALL, arena)
                        .linearize()
                        .build(arena);
                try (CeedVector point = ceed.vector(displacement)) {
                    jacobian.linearizeAt(point);
                }
                yield jacobian;
            }
            case Physics.PointMass(int[] starts, double[] places, double[] masses) -> {
                Restriction nodes = nodes(Run.ALL);
                Restriction points = Restriction.atPoints(
                        dimension,
                        masses.length,
                        starts,
                        IntStream.range(0, masses.length).toArray());
                yield ceed.operator(Gallery.mass(1))
                        .atPoints(points, ceed.vector(places, arena))
                        .active("u", nodes, basis)
                        .passive("qdata", points.withComponents(1), ceed.vector(masses, arena))
                        .active("v", nodes, basis)
                        .build(arena);
            }
        };
    }

    /** One of some equal runs of the cells. */
    private record Run(int index, int count) {
        static final Run ALL = new Run(0, 1);

        int[] of(int[] table) {
            int length = table.length / count;
            return Arrays.copyOfRange(table, index * length, (index + 1) * length);
        }
    }

    private Restriction nodes(Run run) {
        return layout.restriction(cells.basis().nodeCount(), components(), cells.nodeCount(), run.of(cells.nodes()));
    }

    /** An operator on gradients, with the point data that {@code geometry} makes for it. */
    private Operator withGeometry(Ceed ceed, QFunction geometry, int factors, QFunction law, Run run, Arena arena) {
        Basis linear = cells.linear();
        Restriction corners = Restriction.interleaved(
                linear.nodeCount(), linear.dimension(), cells.vertexCount(), run.of(cells.corners()));
        Restriction points = Restriction.pointData(corners.elementCount(), linear.pointCount(), factors);
        CeedVector data = ceed.vector(points, arena);
        try (Arena briefly = Arena.ofConfined()) {
            ceed.operator(geometry)
                    .active("dx", corners, linear)
                    .weights("weights", linear)
                    .active("qdata", points)
                    .build(briefly)
                    .apply(ceed.vector(cells.vertices(), briefly), data);
        }
        Restriction nodes = nodes(run);
        return ceed.operator(law)
                .active("du", nodes, cells.basis())
                .passive("qdata", points, data)
                .active("dv", nodes, cells.basis())
                .build(arena);
    }
}
