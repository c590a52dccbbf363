package dev.jceed;

import dev.jceed.internal.model.Checks;
import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.model.Mode;
import dev.jceed.internal.model.RestrictionTables;
import dev.jceed.internal.qfunction.BuiltInQFunctions;
import dev.jceed.internal.qfunction.QFunctionDefinition;
import dev.jceed.internal.qfunction.QFunctionField;
import java.util.List;

/**
 * A restriction, a basis or a QFunction by itself, as an operator. Each method returns a builder whose fields are all
 * connected. As with any operator, {@code apply} overwrites the output and {@code add} sums into it.
 *
 * <p>Element vectors are {@code [element][component][node]}. Values at quadrature points are {@code
 * [element][slot][point]}, with the slots that {@link Eval} describes. Values at the points of {@link
 * Restriction#atPoints} are {@code [point][slot]}.
 */
public final class Stages {
    private Stages() {}

    /**
     * Gathers a vector into an element vector of {@link Restriction#elementVectorLength} entries. That of a restriction
     * at points has the points of one cell after those of the other.
     */
    public static Operator.Builder gather(Ceed ceed, Restriction restriction) {
        return copy(ceed, restriction, elementVector(restriction)).named("gather");
    }

    /** The transpose of {@link #gather}: sums an element vector into a vector. */
    public static Operator.Builder scatter(Ceed ceed, Restriction restriction) {
        return copy(ceed, elementVector(restriction), restriction).named("scatter");
    }

    /**
     * With {@link Operator#applyTo}, gives how many nodes of elements lie at each entry of a vector. The orientation
     * plays no part.
     */
    public static Operator.Builder multiplicity(Ceed ceed, Restriction restriction) {
        QFunction ones = new QFunction(BuiltInQFunctions.multiplicity(restriction.components()));
        return ceed.operator(ones).active("count", restriction.unoriented());
    }

    /**
     * Evaluates an element vector at a basis's quadrature points.
     *
     * @throws IllegalArgumentException unless the basis has that {@code INTERP}, {@code GRAD}, {@code DIV} or {@code CURL}
     */
    public static Operator.Builder evaluate(Ceed ceed, Basis basis, Eval eval, long elements, int components) {
        int slots = slots(basis, eval, components);
        return ceed.operator(Gallery.identity(slots, eval, Eval.NONE))
                .named("evaluate")
                .active("input", byElement(elements, basis.nodeCount(), components), basis)
                .active("output", byElement(elements, basis.pointCount(), slots));
    }

    /** The transpose of {@link #evaluate}. No weights are applied. */
    public static Operator.Builder evaluateTransposed(
            Ceed ceed, Basis basis, Eval eval, long elements, int components) {
        int slots = slots(basis, eval, components);
        return ceed.operator(Gallery.identity(slots, Eval.NONE, eval))
                .named("evaluate transposed")
                .active("input", byElement(elements, basis.pointCount(), slots))
                .active("output", byElement(elements, basis.nodeCount(), components), basis);
    }

    /**
     * Evaluates an element vector at arbitrary points of each element.
     *
     * @param points the restriction of the coordinates, as for {@link Operator.Builder#atPoints}
     */
    public static Operator.Builder evaluateAt(
            Ceed ceed, Basis basis, Eval eval, int components, Restriction points, CeedVector coordinates) {
        int slots = slots(basis, eval, components);
        return ceed.operator(Gallery.identity(slots, eval, Eval.NONE))
                .named("evaluate at points")
                .atPoints(points, coordinates)
                .active("input", byElement(points.elementCount(), basis.nodeCount(), components), basis)
                .active("output", points.withComponents(slots));
    }

    /** The transpose of {@link #evaluateAt}. */
    public static Operator.Builder evaluateAtTransposed(
            Ceed ceed, Basis basis, Eval eval, int components, Restriction points, CeedVector coordinates) {
        int slots = slots(basis, eval, components);
        return ceed.operator(Gallery.identity(slots, Eval.NONE, eval))
                .named("evaluate at points transposed")
                .atPoints(points, coordinates)
                .active("input", points.withComponents(slots))
                .active("output", byElement(points.elementCount(), basis.nodeCount(), components), basis);
    }

    /**
     * With {@link Operator#apply()}, runs physics on values that are already at the points, whatever its fields'
     * {@code Eval}.
     *
     * @param fields a vector for each field in the order of declaration, as {@code [slot][point]}
     * @throws IllegalArgumentException unless there is a vector of the right length for each field
     */
    public static Operator.Builder pointwise(Ceed ceed, QFunction physics, long points, CeedVector... fields) {
        List<QFunctionField> declared = physics.definition.fields().stream()
                .map(field -> new QFunctionField(field.name(), field.size(), Mode.NONE, field.output()))
                .toList();
        if (fields.length != declared.size()) {
            throw new IllegalArgumentException(
                    physics + " has " + declared.size() + " fields, but got " + fields.length + " vectors");
        }
        Operator.Builder builder = ceed.operator(
                new QFunction(new QFunctionDefinition(physics.name(), declared, physics.definition.physics())));
        for (int i = 0; i < fields.length; i++) {
            int size = declared.get(i).size();
            Checks.range("the number of points", points, 0, Checks.MAX_LENGTH / size);
            Restriction layout =
                    Restriction.strided(points, 1, size, points * size, new Restriction.Strides(0, points, 1));
            builder.passive(declared.get(i).name(), layout, fields[i]);
        }
        return builder;
    }

    private static Operator.Builder copy(Ceed ceed, Restriction from, Restriction to) {
        return ceed.operator(Gallery.identity(from.components(), Eval.NONE, Eval.NONE))
                .active("input", from)
                .active("output", to);
    }

    private static Restriction elementVector(Restriction restriction) {
        return restriction.map instanceof ElementMap.Points points
                ? new Restriction(new ElementMap.Points(points.cells(), points.components(), false))
                : byElement(restriction.elementCount(), restriction.nodesPerElement(), restriction.components());
    }

    private static Restriction byElement(long elements, int nodes, int components) {
        return new Restriction(RestrictionTables.byElement(elements, nodes, components));
    }

    private static int slots(Basis basis, Eval eval, int components) {
        if (eval == Eval.WEIGHT || basis.size(eval) == 0) {
            throw new IllegalArgumentException("cannot evaluate " + eval + " of nodal values with the " + basis);
        }
        Checks.range("the number of components", components, 1, Integer.MAX_VALUE / basis.size(eval));
        return basis.size(eval) * components;
    }
}
