package dev.jceed.internal.derived;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.model.NamedBasis;
import dev.jceed.internal.operator.OperatorField;
import dev.jceed.internal.operator.OperatorTerm;
import java.util.List;

/** The one restriction and basis that all active fields of a term have. */
public record ActiveSpace(ElementMap restriction, NamedBasis basis) {
    /** Throws if there is no such pair. */
    static ActiveSpace of(OperatorTerm term) {
        List<OperatorField> active = term.definition.fields().stream()
                .filter(OperatorField::isActive)
                .toList();
        if (active.isEmpty()) {
            throw new IllegalArgumentException(term + " has no active field");
        }
        OperatorField first = active.getFirst();
        for (OperatorField field : active) {
            if (field.basis() == null || !field.hasSpaceOf(first)) {
                throw new IllegalArgumentException("the active fields of " + term
                        + " must all have one restriction and one basis, but '" + field.name() + "' "
                        + (field.basis() == null ? "has no basis" : "differs from '" + first.name() + "'"));
            }
        }
        return new ActiveSpace(first.map(), requireNonNull(first.basis()));
    }
}
