package dev.jceed.internal.bakeoff;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Gallery;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import java.lang.foreign.Arena;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** Some elements of a {@link Case} on a backend, with their geometry, from which operators are built. */
final class Elements {
    private final Ceed ceed;
    private final Case posed;
    private final Restriction nodes;
    private final Basis basis;
    private final QFunction physics;
    /** Connects the passive fields, which tell the physics the shape of each element. */
    private final UnaryOperator<Operator.Builder> geometry;

    /** @param nodesAt the elements' nodes at a degree */
    Elements(Ceed ceed, Case posed, LocalGrid share, IntFunction<int[]> nodesAt, Arena arena) {
        this.ceed = ceed;
        this.posed = posed;
        Quadrature quadrature = posed.problem().quadrature(posed.degree());
        basis = Basis.lagrange(3, posed.degree(), quadrature);
        physics = physics(posed);
        int[] numbers = nodesAt.apply(posed.degree());
        nodes = posed.layout()
                .restriction(
                        posed.nodesPerElement(), posed.problem().components(), share.nodes(posed.degree()), numbers);
        int[] corners = posed.degree() == 1 ? numbers : nodesAt.apply(1);
        Restriction vertices = Restriction.interleaved(8, 3, share.nodes(1), corners);
        Basis linear = Basis.lagrange(3, 1, quadrature);
        CeedVector positions = ceed.vector(share.vertices(), arena);
        geometry = switch (posed.geometry()) {
            case STORED -> storedFactors(vertices, linear, positions, arena);
            case ONTHEFLY ->
                fields -> fields.passive("dx", vertices, linear, positions).weights("weights", linear);
        };
    }

    private static QFunction physics(Case posed) {
        int components = posed.problem().components();
        boolean mass = posed.problem().isMass();
        return switch (posed.geometry()) {
            case STORED -> mass ? Gallery.mass(components) : Gallery.poisson(3, components);
            case ONTHEFLY -> mass ? OnTheFly.mass(components) : OnTheFly.laplace(components);
        };
    }

    /** Computes the geometric factors at each point, and closes the positions. */
    private UnaryOperator<Operator.Builder> storedFactors(
            Restriction vertices, Basis linear, CeedVector positions, Arena arena) {
        Problem problem = posed.problem();
        Restriction points = Restriction.pointData(vertices.elementCount(), linear.pointCount(), problem.factors());
        CeedVector factors = ceed.vector(points, arena);
        try (positions;
                Operator setUp = ceed.operator(problem.isMass() ? Gallery.massBuild(3) : Gallery.poissonBuild(3))
                        .active("dx", vertices, linear)
                        .weights("weights", linear)
                        .active("qdata", points)
                        .build()) {
            setUp.apply(positions, factors);
        }
        return fields -> fields.passive("qdata", points, factors);
    }

    Operator.Builder operator() {
        boolean mass = posed.problem().isMass();
        return geometry.apply(ceed.operator(physics)
                .named(posed.problem().name())
                .active(mass ? "u" : "du", nodes, basis)
                .active(mass ? "v" : "dv", nodes, basis));
    }
}
