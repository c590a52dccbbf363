package dev.jceed;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.plan.Mode;
import dev.jceed.internal.plan.Port;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    }

    private final QFunction physics;
    private final Map<String, Connection> connections = new LinkedHashMap<>();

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
        connections.values().forEach(earlier -> checkAgreement(connection, earlier));
        connections.put(name, connection);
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
        int directions = basis != null && field.eval() == Eval.GRAD ? basis.dimension() : 1;
        long size = (long) restriction.components() * directions;
        if (size != field.size()) {
            throw refusal(
                    field,
                    "has size " + field.size() + ", but its restriction has " + restriction.components()
                            + (restriction.components() == 1 ? " component" : " components")
                            + (field.eval() == Eval.GRAD
                                    ? ", whose gradient in " + directions + "D has size " + size
                                    : ""));
        }
        if (connection.vector != null && connection.vector.length() != restriction.length()) {
            throw refusal(
                    field, "has a restriction of " + restriction.length() + " entries, but got " + connection.vector);
        }
    }

    /** Bases come first, since unequal numbers of points would only be their symptom. */
    private void checkAgreement(Connection fresh, Connection earlier) {
        if (fresh.basis != null && earlier.basis != null) {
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
        if (fresh.restriction != null && earlier.restriction != null) {
            checkSame(
                    fresh,
                    earlier,
                    "%s elements",
                    c -> requireNonNull(c.restriction).elements());
        }
        if (fresh.isActive() && earlier.isActive() && fresh.field.output() == earlier.field.output()) {
            checkSame(
                    fresh,
                    earlier,
                    "%s entries in the active vector",
                    c -> requireNonNull(c.restriction).length());
        }
    }

    private void checkSame(Connection fresh, Connection earlier, String format, Function<Connection, Object> measure) {
        if (!measure.apply(fresh).equals(measure.apply(earlier))) {
            throw refusal(
                    fresh.field,
                    "has " + format.formatted(measure.apply(fresh)) + ", but field '" + earlier.field.name() + "' has "
                            + format.formatted(measure.apply(earlier)));
        }
    }

    /** The connections in the order in which the fields were declared. Throws unless every field has one. */
    List<Connection> complete() {
        List<QFunction.Field> unset = physics.fields().stream()
                .filter(field -> !connections.containsKey(field.name()))
                .toList();
        if (!unset.isEmpty()) {
            throw new IllegalStateException(
                    "these fields of '" + physics.name() + "' are not connected: " + names(unset));
        }
        return physics.fields().stream()
                .map(field -> requireNonNull(connections.get(field.name())))
                .toList();
    }

    static List<Port> ports(List<Connection> complete) {
        List<Port> ports = new ArrayList<>();
        for (Connection c : complete) {
            ports.add(new Port(
                    ports.size(),
                    c.field.size(),
                    Mode.valueOf(c.field.eval().name()),
                    c.field.output(),
                    c.isActive(),
                    c.restriction == null ? null : c.restriction.map(),
                    c.basis == null ? null : c.basis.tables()));
        }
        return ports;
    }

    private IllegalArgumentException refusal(QFunction.Field field, String problem) {
        return new IllegalArgumentException("field '" + field.name() + "' of '" + physics.name() + "' " + problem);
    }

    private static String names(List<QFunction.Field> fields) {
        return fields.stream().map(field -> "'" + field.name() + "'").collect(Collectors.joining(", "));
    }
}
