package dev.jceed;

import static java.util.Objects.requireNonNull;

import dev.jceed.Definition.Binding;
import dev.jceed.Definition.Wire;
import dev.jceed.internal.model.CellPoints;
import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.model.TensorBasis;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What each field of some physics has been connected to so far, and the checks that the connections fit together. */
final class Connections {
    /**
     * One connected field.
     *
     * @param restriction null for a weight
     * @param basis null for a pass-through field
     * @param vector null unless the field is passive
     */
    record Connection(
            QFunction.Field field,
            @Nullable Restriction restriction,
            @Nullable Basis basis,
            @Nullable CeedVector vector) {
        boolean isActive() {
            return restriction != null && vector == null;
        }

        int points() {
            return basis != null
                    ? basis.pointCount()
                    : requireNonNull(restriction).nodesPerElement();
        }

        @Nullable
        CellPoints cells() {
            return restriction == null ? null : cellsOf(restriction);
        }
    }

    /** Where the points of an operator at points lie. */
    record Locations(Restriction points, CeedVector coordinates) {}

    private final QFunction physics;
    private final Map<String, Connection> connections = new LinkedHashMap<>();
    private @Nullable Locations locations;

    Connections(QFunction physics) {
        this.physics = physics;
    }

    void add(String name, @Nullable Restriction restriction, @Nullable Basis basis, @Nullable CeedVector vector) {
        QFunction.Field field = physics.fields().stream()
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("'" + physics.name() + "' has no field '" + name
                        + "'; its fields are " + names(physics.fields())));
        if (connections.containsKey(name)) {
            throw refusal(field, "is already connected");
        }
        Connection connection = new Connection(field, restriction, basis, vector);
        checkKind(connection);
        if (restriction != null) {
            checkSizes(connection, restriction);
        }
        if (locations != null) {
            checkAtPoints(connection, locations.points);
        }
        connections.values().forEach(earlier -> checkAgreement(connection, earlier));
        connections.put(name, connection);
    }

    void setLocations(Restriction points, CeedVector coordinates) {
        if (locations != null || !connections.isEmpty()) {
            throw new IllegalStateException(
                    "atPoints(...) comes once, before the fields of '" + physics.name() + "' are connected");
        }
        if (cellsOf(points) == null || points.components() > 3) {
            throw new IllegalArgumentException(
                    "the coordinates of points need Restriction.atPoints with 1 to 3 components, but got the "
                            + points);
        }
        if (coordinates.length() != points.length()) {
            throw new IllegalArgumentException(
                    "the coordinates of the points need " + points.length() + " entries, but got " + coordinates);
        }
        locations = new Locations(points, coordinates);
    }

    private static @Nullable CellPoints cellsOf(Restriction restriction) {
        return restriction.map() instanceof ElementMap.Points points ? points.cells() : null;
    }

    private void checkAtPoints(Connection connection, Restriction points) {
        Basis basis = connection.basis;
        if (basis == null && !Objects.equals(cellsOf(points), connection.cells())) {
            throw refusal(
                    connection.field,
                    "has no basis, so it needs a restriction at the operator's own points, such as points.withComponents("
                            + connection.field.size() + ")");
        }
        if (connection.restriction != null && connection.restriction.elementCount() != points.elementCount()) {
            throw refusal(
                    connection.field,
                    "has " + connection.restriction.elementCount() + " elements, but the points lie in "
                            + points.elementCount());
        }
        if (basis == null || connection.restriction == null) {
            return;
        }
        if (!(basis.tables() instanceof TensorBasis tensor) || tensor.series() == null) {
            throw refusal(
                    connection.field,
                    "cannot be evaluated at arbitrary points with the " + basis
                            + ": that needs a Lagrange tensor basis, or tensor tables at as many distinct points as nodes");
        }
        if (basis.dimension() != points.components()) {
            throw refusal(
                    connection.field,
                    "has a basis in " + basis.dimension() + "D, but the points have " + points.components()
                            + " coordinates");
        }
    }

    private void checkKind(Connection connection) {
        QFunction.Field field = connection.field;
        if ((field.eval() == Eval.WEIGHT) != (connection.restriction == null)) {
            String cure = field.eval() == Eval.WEIGHT ? "weights(...)" : "active(...) or passive(...)";
            throw refusal(field, "is " + field.eval() + "; connect it with " + cure);
        }
        if ((field.eval() == Eval.NONE) != (connection.basis == null)) {
            throw refusal(
                    field,
                    "is " + field.eval()
                            + (connection.basis == null ? ", so it needs a basis" : ", so it takes no basis"));
        }
        if (connection.basis != null && connection.basis.size(field.eval()) == 0) {
            throw refusal(field, "is " + field.eval() + ", which the " + connection.basis + " does not have");
        }
        if (connection.basis != null && connection.cells() != null) {
            throw refusal(field, "has a restriction at points, which takes no basis; declare the field as NONE");
        }
    }

    private void checkSizes(Connection connection, Restriction restriction) {
        QFunction.Field field = connection.field;
        Basis basis = connection.basis;
        if (basis != null && basis.nodeCount() != restriction.nodesPerElement()) {
            throw refusal(
                    field,
                    "has a restriction with " + restriction.nodesPerElement() + " nodes an element, but a basis with "
                            + basis.nodeCount());
        }
        int directions = basis == null ? 1 : basis.size(field.eval());
        long size = (long) restriction.components() * directions;
        if (size != field.size()) {
            throw refusal(
                    field,
                    "has size " + field.size() + ", but its restriction has " + restriction.components()
                            + (restriction.components() == 1 ? " component" : " components")
                            + (basis != null && (directions > 1 || field.eval() == Eval.GRAD)
                                    ? ", whose " + (field.eval() == Eval.GRAD ? "gradient" : field.eval()) + " in "
                                            + basis.dimension() + "D has size " + size
                                    : ""));
        }
        if (connection.vector != null && connection.vector.length() != restriction.length()) {
            throw refusal(
                    field, "has a restriction of " + restriction.length() + " entries, but got " + connection.vector);
        }
    }

    private void checkAgreement(Connection fresh, Connection earlier) {
        if (locations == null) {
            checkSamePoints(fresh, earlier);
        }
        if (fresh.restriction != null && earlier.restriction != null) {
            checkSame(
                    fresh,
                    earlier,
                    "%s elements",
                    c -> requireNonNull(c.restriction).elementCount());
        }
        if (fresh.isActive() && earlier.isActive() && fresh.field.output() == earlier.field.output()) {
            checkSame(
                    fresh,
                    earlier,
                    "%s entries in the active vector",
                    c -> requireNonNull(c.restriction).length());
        }
    }

    /** Lagrange bases come first, since unequal numbers of points would only be their symptom. */
    private void checkSamePoints(Connection fresh, Connection earlier) {
        if (!Objects.equals(fresh.cells(), earlier.cells())) {
            throw refusal(
                    fresh.field,
                    "and field '" + earlier.field.name() + "' do not have the same points;"
                            + " an operator with bases at arbitrary points starts with atPoints(...)");
        }
        if (fresh.basis != null
                && earlier.basis != null
                && fresh.basis.isTensorLagrange()
                && earlier.basis.isTensorLagrange()) {
            checkSame(
                    fresh,
                    earlier,
                    "a basis in %sD",
                    c -> requireNonNull(c.basis).dimension());
            checkSame(
                    fresh,
                    earlier,
                    "%s a direction",
                    c -> requireNonNull(c.basis).quadrature());
        }
        checkSame(fresh, earlier, "%s points an element", Connection::points);
    }

    private void checkSame(Connection fresh, Connection earlier, String format, Function<Connection, Object> measure) {
        if (!measure.apply(fresh).equals(measure.apply(earlier))) {
            throw refusal(
                    fresh.field,
                    "has " + format.formatted(measure.apply(fresh)) + ", but field '" + earlier.field.name() + "' has "
                            + format.formatted(measure.apply(earlier)));
        }
    }

    /** Throws unless every field is connected. Each definition has bindings and parameters of its own. */
    Definition definition() {
        List<QFunction.Field> unset = physics.fields().stream()
                .filter(field -> !connections.containsKey(field.name()))
                .toList();
        if (!unset.isEmpty()) {
            throw new IllegalStateException(
                    "these fields of '" + physics.name() + "' are not connected: " + names(unset));
        }
        List<Wire> wires = physics.fields().stream()
                .map(field -> requireNonNull(connections.get(field.name())))
                .map(c -> new Wire(
                        c.field, c.restriction, c.basis, c.vector == null ? null : new Binding(c.vector, true)))
                .toList();
        Wire points = null;
        if (locations != null) {
            QFunction.Field field =
                    new QFunction.Field("point coordinates", locations.points.components(), Eval.NONE, false);
            points = new Wire(field, locations.points, null, new Binding(locations.coordinates, false));
        }
        return new Definition(physics.physics(), wires, points, new Parameters(physics.physics()), List.of());
    }

    /** Throws unless a definition with some of a caller's spaces fits together as a builder's would. */
    static void check(String name, Definition definition) {
        List<QFunction.Field> fields =
                definition.wires().stream().map(Wire::field).toList();
        Connections connections = new Connections(new QFunction(name, fields, definition.physics()));
        Wire points = definition.locations();
        if (points != null) {
            connections.setLocations(requireNonNull(points.restriction()), requireNonNull(points.binding()).vector);
        }
        for (Wire wire : definition.wires()) {
            connections.add(
                    wire.field().name(),
                    wire.restriction(),
                    wire.basis(),
                    wire.binding() == null ? null : wire.binding().vector);
        }
    }

    private IllegalArgumentException refusal(QFunction.Field field, String problem) {
        return new IllegalArgumentException("field '" + field.name() + "' of '" + physics.name() + "' " + problem);
    }

    private static String names(List<QFunction.Field> fields) {
        return fields.stream().map(field -> "'" + field.name() + "'").collect(Collectors.joining(", "));
    }
}
