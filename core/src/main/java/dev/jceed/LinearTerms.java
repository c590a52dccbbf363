package dev.jceed;

import dev.jceed.internal.assembly.MatrixBlock;
import dev.jceed.internal.plan.Slot;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The terms of an operator that has a matrix.
 *
 * @param rows the length of the active output
 * @param columns the length of the active input
 */
record LinearTerms(List<SingleAction> terms, long rows, long columns) {
    /** Throws unless the operator is linear. */
    static LinearTerms of(Operator operator) {
        List<SingleAction> terms = operator.independentTerms().stream()
                .filter(term -> term.definition.hasActive(true))
                .toList();
        if (terms.stream().noneMatch(term -> term.definition.hasActive(false))) {
            throw new IllegalArgumentException("it needs an active input and an active output");
        }
        for (SingleAction term : terms) {
            Definition definition = term.definition;
            definition
                    .physics()
                    .nonlinearity(definition.active(false), definition.active(true))
                    .ifPresent(reason -> {
                        throw new IllegalArgumentException(
                                "the physics of " + term.life + " is not linear in its active inputs: " + reason
                                        + "; assemble its Jacobian, from linearize(), instead");
                    });
        }
        return new LinearTerms(terms, length(terms, true), length(terms, false));
    }

    private static long length(List<SingleAction> terms, boolean output) {
        return terms.stream()
                .flatMap(term -> Arrays.stream(term.slots))
                .filter(slot -> slot.active() && slot.output() == output)
                .mapToLong(Slot::length)
                .findFirst()
                .orElseThrow();
    }

    /** The length of both vectors. */
    long square() {
        if (rows != columns) {
            throw new IllegalArgumentException(
                    "it is not square: its input has " + columns + " entries, and its output " + rows);
        }
        return rows;
    }

    List<MatrixBlock> blocks() {
        return terms.stream()
                .flatMap(term -> MatrixBlock.of(term.plan).stream())
                .toList();
    }

    void forEachBlock(BiConsumer<SingleAction, MatrixBlock> action) {
        terms.forEach(term -> MatrixBlock.of(term.plan).forEach(block -> action.accept(term, block)));
    }
}
