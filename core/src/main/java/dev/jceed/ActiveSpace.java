package dev.jceed;

import static java.util.Objects.requireNonNull;

import dev.jceed.Definition.Wire;
import java.util.List;
import java.util.Objects;

/** The one restriction and basis that all active fields of a term have. */
record ActiveSpace(Restriction restriction, Basis basis) {
    /** Throws if there is no such pair. */
    static ActiveSpace of(SingleAction term) {
        List<Wire> active =
                term.definition.wires().stream().filter(Wire::isActive).toList();
        if (active.isEmpty()) {
            throw new IllegalArgumentException(term.life + " has no active field");
        }
        Wire first = active.getFirst();
        Restriction restriction = requireNonNull(first.restriction());
        for (Wire wire : active) {
            Basis basis = wire.basis();
            if (basis == null
                    || !Objects.equals(basis, first.basis())
                    || !requireNonNull(wire.restriction()).map().equals(restriction.map())) {
                throw new IllegalArgumentException(
                        "the active fields of " + term.life + " must all have one restriction and one" + " basis, but '"
                                + wire.field().name() + "' "
                                + (basis == null
                                        ? "has no basis"
                                        : "differs from '" + first.field().name() + "'"));
            }
        }
        return new ActiveSpace(restriction, requireNonNull(first.basis()));
    }
}
