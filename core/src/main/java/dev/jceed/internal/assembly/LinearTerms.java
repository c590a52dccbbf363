package dev.jceed.internal.assembly;

import dev.jceed.internal.operator.BuiltOperator;
import dev.jceed.internal.operator.OperatorDefinition;
import dev.jceed.internal.operator.OperatorTerm;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The terms of an operator that has a matrix.
 *
 * @param rows the length of the active output
 * @param columns the length of the active input
 */
public record LinearTerms(List<OperatorTerm> terms, long rows, long columns) {
    /** Throws unless the operator is linear. */
    static LinearTerms of(BuiltOperator operator) {
        List<OperatorTerm> terms = operator.independentTerms().stream()
                .filter(term -> term.definition.hasActive(true))
                .toList();
        if (terms.stream().noneMatch(term -> term.definition.hasActive(false))) {
            throw new IllegalArgumentException("it needs an active input and an active output");
        }
        for (OperatorTerm term : terms) {
            OperatorDefinition definition = term.definition;
            definition
                    .physics()
                    .nonlinearity(definition.active(false), definition.active(true))
                    .ifPresent(reason -> {
                        throw new IllegalArgumentException(
                                "the physics of " + term + " is not linear in its active inputs: " + reason
                                        + "; assemble its Jacobian, from linearize(), instead");
                    });
        }
        return new LinearTerms(terms, operator.activeLength(true), operator.activeLength(false));
    }

    /** The length of both vectors. Throws unless the matrix is square. */
    public long square() {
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

    void forEachBlock(BiConsumer<OperatorTerm, MatrixBlock> action) {
        terms.forEach(term -> MatrixBlock.of(term.plan).forEach(block -> action.accept(term, block)));
    }
}
