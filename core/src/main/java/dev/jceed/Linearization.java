package dev.jceed;

import static java.util.Objects.requireNonNull;

import dev.jceed.Definition.Binding;
import dev.jceed.Definition.Wire;
import dev.jceed.VectorState.Access;
import dev.jceed.internal.physics.PhysicsBody;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Builds the Jacobian of an {@link Operator} by differentiating its physics, from {@link Operator#linearize}. It is for
 * one thread.
 *
 * <p>The Jacobian is an operator like any other, once {@link Operator#linearizeAt} has given it a point. It keeps its own
 * copy of that point, and writes no passive output. It shares its source's parameters and other passive inputs, and
 * needs the source to stay open.
 */
public final class Linearization {
    private record Variation(String follows, String parameter) {}

    /** The vectors that a Jacobian keeps of its point. */
    static final class State {
        private final CeedVector point;

        /** The copy of each passive input that varies, by the source's binding. */
        private final Map<Binding, Binding> copies = new LinkedHashMap<>();

        private State(CeedVector point) {
            this.point = point;
        }

        /** Checks every vector before it copies any. */
        void set(Workshop jacobian, CeedVector input) {
            copies.keySet().forEach(varying -> varying.vector.state().checkFor(jacobian.owner(), Access.READ));
            point.copyFrom(input);
            copies.forEach((varying, copy) -> copy.vector.copyFrom(varying.vector));
        }
    }

    private final Operator source;
    private final Map<String, Variation> variations = new HashMap<>();

    Linearization(Operator source) {
        this.source = source;
    }

    /**
     * Declares that a passive input changes by a parameter times the change of an active one, as the time derivative
     * does in an implicit step. The two must have the same restriction, basis and {@code Eval}. The passive vector is
     * then a part of the point of linearisation. On a composite this holds for each part that has the passive field.
     *
     * @param parameter the name of a {@code double} parameter, whose value at each apply counts
     * @throws IllegalArgumentException if the passive field was named before
     */
    public Linearization varying(String passiveField, String activeField, String parameter) {
        Variation variation =
                new Variation(requireNonNull(activeField, "activeField"), requireNonNull(parameter, "parameter"));
        if (variations.putIfAbsent(requireNonNull(passiveField, "passiveField"), variation) != null) {
            throw new IllegalArgumentException("field '" + passiveField + "' is already declared to vary");
        }
        return this;
    }

    /**
     * Builds the Jacobian. A loop that could give a wrong derivative is logged as a warning of {@code dev.jceed}, with its
     * line.
     *
     * @throws IllegalArgumentException if the source lacks an active input or output, a part of it reads what another
     *     writes, or a field or a parameter that was declared to vary does not fit
     */
    public Operator build() {
        return build(Arena.global());
    }

    /** As {@link #build()}, to be closed with the arena. */
    public Operator build(Arena arena) {
        String name = "Jacobian of " + source.name();
        return source.context().operator(name, arena, shop -> {
            List<SingleAction> terms = terms();
            Wire input = terms.getFirst()
                    .definition
                    .wires()
                    .get(terms.getFirst().definition.active(false).getFirst());
            State state = new State(shop.vector(
                    "the point of linearisation, which linearizeAt sets",
                    requireNonNull(input.restriction()).length()));
            Binding point = new Binding(state.point, false);
            Operator jacobian = shop.asLike(
                    source,
                    name,
                    terms.stream().map(term -> define(shop, term, state, point)).toList());
            jacobian.keep(state);
            return jacobian;
        });
    }

    /** The terms that depend on the active input. */
    private List<SingleAction> terms() {
        List<SingleAction> writing = source.independentTerms().stream()
                .filter(term -> term.definition.hasActive(true))
                .toList();
        List<SingleAction> terms = writing.stream()
                .filter(term -> term.definition.hasActive(false))
                .toList();
        if (terms.isEmpty()) {
            throw new IllegalArgumentException(
                    "cannot linearise " + source + ": it needs an active input and an active output");
        }
        for (String field : variations.keySet()) {
            for (SingleAction term : writing) {
                if (!terms.contains(term) && indexOf(term, field) >= 0) {
                    throw refusal(field, "the part " + term.life + " has it, but no active input for it to follow");
                }
            }
            if (terms.stream().allMatch(term -> indexOf(term, field) < 0)) {
                throw refusal(field, "there is no such field beside an active input and output");
            }
        }
        return terms;
    }

    private Definition define(Workshop shop, SingleAction term, State state, Binding point) {
        Definition definition = term.definition;
        List<PhysicsBody.Variation> varying = new ArrayList<>();
        List<Wire> wires = new ArrayList<>();
        for (Wire wire : definition.wires()) {
            Variation variation = variations.get(wire.field().name());
            Binding binding = wire.isActive() ? point : wire.binding();
            if (variation != null) {
                varying.add(resolve(term, wire, variation));
                binding = state.copies.computeIfAbsent(
                        requireNonNull(wire.binding()),
                        own -> new Binding(
                                shop.vector(
                                        "the copy of '" + wire.field().name() + "', which linearizeAt sets",
                                        own.vector.length()),
                                false));
            }
            if (!wire.field().output()) {
                wires.add(new Wire(wire.field(), wire.restriction(), wire.basis(), binding));
            }
        }
        for (boolean output : List.of(false, true)) {
            for (int index : definition.active(output)) {
                Wire wire = definition.wires().get(index);
                QFunction.Field field = wire.field();
                QFunction.Field change =
                        new QFunction.Field("change of " + field.name(), field.size(), field.eval(), output);
                wires.add(new Wire(change, wire.restriction(), wire.basis(), null));
            }
        }
        PhysicsBody tangent =
                definition.physics().linearize(definition.active(false), definition.active(true), varying);
        tangent.warnings()
                .forEach(warning ->
                        System.getLogger("dev.jceed").log(Level.WARNING, "linearising " + term.life + ": " + warning));
        return definition.derive(term.life, tangent, wires);
    }

    private PhysicsBody.Variation resolve(SingleAction term, Wire passive, Variation variation) {
        String name = passive.field().name();
        if (passive.binding() == null || passive.field().output()) {
            throw refusal(name, "it is not a passive input");
        }
        int follows = indexOf(term, variation.follows);
        if (!term.definition.active(false).contains(follows)) {
            throw refusal(name, "'" + variation.follows + "' is not an active input of " + term.life);
        }
        Wire active = term.definition.wires().get(follows);
        if (active.field().eval() != passive.field().eval()
                || !Objects.equals(active.basis(), passive.basis())
                || !requireNonNull(active.restriction())
                        .map()
                        .equals(requireNonNull(passive.restriction()).map())) {
            throw refusal(name, "it must have the restriction, the basis and the Eval of '" + variation.follows + "'");
        }
        return new PhysicsBody.Variation(
                indexOf(term, name),
                follows,
                term.definition.parameters().layout.slotOfDouble(variation.parameter));
    }

    private static int indexOf(SingleAction term, String field) {
        return term.definition.wires().stream()
                .map(wire -> wire.field().name())
                .toList()
                .indexOf(field);
    }

    private IllegalArgumentException refusal(String field, String reason) {
        return new IllegalArgumentException("field '" + field + "' of " + source + " cannot vary: " + reason);
    }
}
