package dev.jceed.internal.bakeoff;

import static java.util.Objects.requireNonNull;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Gallery;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Case} posed on a backend: its input, its output and its geometry, from which operators are built.
 *
 * <p>The vectors belong to the arena that was given. Whatever only the set-up needs is closed by the time the
 * constructor returns.
 */
public final class BakeOff {
    private final Ceed ceed;
    private final Case posed;
    private final Restriction nodes;
    private final Basis basis;
    private final QFunction physics;
    private final Shape shape;
    private final double[] inputValues;
    private final CeedVector input;
    private final CeedVector output;

    /** Null unless the task is {@link Task#CG}. */
    private final @Nullable Iterations iterations;

    /** The passive fields, which tell the physics the shape of each element. */
    private sealed interface Shape {}

    private record Coordinates(Restriction vertices, Basis basis, CeedVector values) implements Shape {}

    private record Factors(Restriction points, CeedVector values) implements Shape {}

    public BakeOff(Ceed ceed, Case posed, Arena arena) {
        this.ceed = ceed;
        this.posed = posed;
        int components = posed.problem().components();
        Quadrature quadrature = posed.problem().quadrature(posed.degree());
        basis = Basis.lagrange(3, posed.degree(), quadrature);
        physics = physics(posed);

        int[] numbers = posed.box().nodeNumbers(posed.degree());
        nodes = posed.layout().restriction(posed.nodesPerElement(), components, posed.nodes(), numbers);
        int[] corners = posed.degree() == 1 ? numbers : posed.box().nodeNumbers(1);
        Coordinates coordinates = new Coordinates(
                Restriction.interleaved(8, 3, posed.box().nodes(1), corners),
                Basis.lagrange(3, 1, quadrature),
                ceed.vector(posed.box().vertices(), arena));
        shape = switch (posed.geometry()) {
            case STORED -> exchangeForFactors(coordinates, arena);
            case ONTHEFLY -> coordinates;
        };

        inputValues = posed.input();
        input = ceed.vector(inputValues, arena);
        output = ceed.vector(posed.outputs(), arena);
        iterations = posed.task() == Task.CG ? new Iterations(ceed, input, arena) : null;
    }

    private static QFunction physics(Case posed) {
        int components = posed.problem().components();
        boolean mass = posed.problem().isMass();
        return switch (posed.geometry()) {
            case STORED -> mass ? Gallery.mass(components) : Gallery.poisson(3, components);
            case ONTHEFLY -> mass ? OnTheFly.mass(components) : OnTheFly.laplace(components);
        };
    }

    private Factors exchangeForFactors(Coordinates coordinates, Arena arena) {
        Restriction points = Restriction.pointData(
                posed.box().elements(),
                posed.pointsPerElement(),
                posed.problem().factors());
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

    /** Builds the case's operator, which the caller closes. */
    public Operator newOperator() {
        boolean mass = posed.problem().isMass();
        Operator.Builder active = ceed.operator(physics)
                .named(posed.problem().name())
                .active(mass ? "u" : "du", nodes, basis)
                .active(mass ? "v" : "dv", nodes, basis);
        Operator.Builder complete =
                switch (shape) {
                    case Factors factors -> active.passive("qdata", factors.points(), factors.values());
                    case Coordinates mesh ->
                        active.passive("dx", mesh.vertices(), mesh.basis(), mesh.values())
                                .weights("weights", mesh.basis());
                };
        return complete.build();
    }

    /** Queues the case's task, which overwrites {@link #output}, and gives how many timed steps that is. */
    public int perform(Operator operator) {
        switch (posed.task()) {
            case APPLY -> operator.apply(input, output);
            case DIAGONAL -> operator.assembly().diagonal(output);
            case MATRIX -> operator.assembly().coordinateValues(output);
            case CG -> {
                return requireNonNull(iterations).run(operator, output);
            }
        }
        return 1;
    }

    public CeedVector input() {
        return input;
    }

    public CeedVector output() {
        return output;
    }

    /** The check values of what {@link #output} holds. */
    public CheckValues checkValues() {
        return posed.task() == Task.MATRIX
                ? CheckValues.ofMatrix(output)
                : CheckValues.of(inputValues, output.toArray());
    }
}
