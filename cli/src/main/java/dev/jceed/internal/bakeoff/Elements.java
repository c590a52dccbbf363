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

/** Some elements of a {@link Case} on a backend, with their geometry, from which operators are built. */
final class Elements {
    /** The passive fields, which tell the physics the shape of each element. */
    private sealed interface Shape {}

    private record Coordinates(Restriction vertices, Basis basis, CeedVector values) implements Shape {}

    private record Factors(Restriction points, CeedVector values) implements Shape {}

    private final Ceed ceed;
    private final Case posed;
    private final Restriction nodes;
    private final Basis basis;
    private final QFunction physics;
    private final Shape shape;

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
        Coordinates coordinates = new Coordinates(
                Restriction.interleaved(8, 3, share.nodes(1), corners),
                Basis.lagrange(3, 1, quadrature),
                ceed.vector(share.vertices(), arena));
        shape = switch (posed.geometry()) {
            case STORED -> exchangeForFactors(coordinates, corners.length / 8, arena);
            case ONTHEFLY -> coordinates;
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

    private Factors exchangeForFactors(Coordinates coordinates, int count, Arena arena) {
        Restriction points = Restriction.pointData(
                count, posed.pointsPerElement(), posed.problem().factors());
        CeedVector factors = ceed.vector(points, arena);
        try (CeedVector positions = coordinates.values();
                Operator setUp = ceed.operator(
                                posed.problem().isMass() ? Gallery.massBuild(3) : Gallery.poissonBuild(3))
                        .active("dx", coordinates.vertices(), coordinates.basis())
                        .weights("weights", coordinates.basis())
                        .active("qdata", points)
                        .build()) {
            setUp.apply(positions, factors);
        }
        return new Factors(points, factors);
    }

    Operator.Builder operator() {
        boolean mass = posed.problem().isMass();
        Operator.Builder active = ceed.operator(physics)
                .named(posed.problem().name())
                .active(mass ? "u" : "du", nodes, basis)
                .active(mass ? "v" : "dv", nodes, basis);
        return switch (shape) {
            case Factors factors -> active.passive("qdata", factors.points(), factors.values());
            case Coordinates mesh ->
                active.passive("dx", mesh.vertices(), mesh.basis(), mesh.values())
                        .weights("weights", mesh.basis());
        };
    }
}
