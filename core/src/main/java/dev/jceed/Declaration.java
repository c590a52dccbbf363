package dev.jceed;

import dev.jceed.QFunction.Field;
import dev.jceed.internal.ir.Program;
import dev.jceed.internal.physics.PhysicsBody;
import dev.jceed.internal.physics.PointFunction;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the builders of a {@link QFunction} have been told, checked as it arrives. */
final class Declaration {
    private static final int DEFAULT_TRIP_LIMIT = 100_000;
    private static final int MAX_FIELD_SIZE = 4096;

    /** These run as a part of each body. A message names the user's line, never one of theirs. */
    private static final Set<Class<?>> ADAPTERS =
            Set.of(QFunction.Builder.class, QFunction.ParameterizedBuilder.class, Point.class);

    private final String name;
    private final List<Field> fields = new ArrayList<>();
    private final Set<Class<?>> adapters = new HashSet<>(ADAPTERS);
    private @Nullable Record defaults;
    private Lookup lookup = MethodHandles.publicLookup();
    private int tripLimit = DEFAULT_TRIP_LIMIT;

    Declaration(String name) {
        if (Objects.requireNonNull(name, "name").isBlank()) {
            throw new IllegalArgumentException("A QFunction needs a name that is not blank");
        }
        this.name = name;
    }

    Declaration withParameters(Record defaults) {
        Declaration copy = new Declaration(name);
        copy.fields.addAll(fields);
        copy.adapters.addAll(adapters);
        copy.defaults = Objects.requireNonNull(defaults, "defaults");
        copy.lookup = lookup;
        copy.tripLimit = tripLimit;
        return copy;
    }

    List<Field> fields() {
        return fields;
    }

    void add(Field field) {
        Objects.requireNonNull(field.eval(), "eval");
        if (Objects.requireNonNull(field.name(), "name").isBlank()) {
            throw invalid("a field needs a name that is not blank");
        }
        String subject = "field '" + field.name() + "'";
        if (fields.stream().anyMatch(other -> other.name().equals(field.name()))) {
            throw invalid(subject + " is declared twice. Give each input and output its own name");
        }
        if (field.size() < 1 || field.size() > MAX_FIELD_SIZE) {
            throw invalid(subject + " has size " + field.size() + ", and a size must be from 1 to " + MAX_FIELD_SIZE);
        }
        if (field.eval() == Eval.WEIGHT && (field.output() || field.size() != 1)) {
            throw invalid(subject + " is a WEIGHT, so it must be an input of size 1");
        }
        fields.add(field);
    }

    void lookup(Lookup lookup) {
        this.lookup = Objects.requireNonNull(lookup, "lookup");
    }

    void adapters(List<Class<?>> classes) {
        adapters.addAll(classes);
    }

    void tripLimit(int repeats) {
        if (repeats < 1) {
            throw invalid("the trip limit must be positive, not " + repeats);
        }
        tripLimit = repeats;
    }

    /** Translates {@code call}, which hands {@code arrays} fields to the user's {@code body}. */
    <P> QFunction translate(Object body, int arrays, PointFunction<P> call) {
        Objects.requireNonNull(body, "body");
        if (fields.stream().noneMatch(Field::output)) {
            throw invalid("it has no output. Declare one with output(name, size, eval) before the body");
        }
        List<String> names = fields.stream().map(Field::name).toList();
        if (arrays != fields.size()) {
            throw invalid("the body takes " + arrays + (arrays == 1 ? " array" : " arrays") + ", but the fields are "
                    + names + ". Take one array for each, in that order, or use pointBody");
        }
        List<Program.Port> ports = fields.stream()
                .map(field -> new Program.Port(field.size(), field.output()))
                .toList();
        var source =
                new PhysicsBody.Source(name, names, ports, defaults, call, Set.copyOf(adapters), lookup, tripLimit);
        return new QFunction(name, fields, PhysicsBody.translate(source));
    }

    private IllegalArgumentException invalid(String problem) {
        return new IllegalArgumentException("QFunction '" + name + "': " + problem);
    }
}
