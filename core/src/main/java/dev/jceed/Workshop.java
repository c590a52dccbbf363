package dev.jceed;

import dev.jceed.internal.backend.Backend;
import dev.jceed.internal.lifetime.Lifetime;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Makes vectors and operators that close with an owner at the latest: a context, or something derived from an operator. */
record Workshop(Lifetime owner, Backend backend) {
    /** Builds something in a workshop of its own, which is closed with the arena, with the owner, or if this fails. */
    <T> T within(String name, Arena arena, Function<Workshop, T> builder) {
        return owner.child(name, arena, life -> builder.apply(new Workshop(life, backend)));
    }

    /** The workshop of the whole context. */
    Workshop root() {
        return new Workshop(owner.root(), backend);
    }

    /** The vector that this workshop's owner is. */
    CeedVector asVector(long length) {
        return new CeedVector(owner, backend.allocate(length), backend.algebra());
    }

    CeedVector vector(String name, long length) {
        return within(name + " (" + length + " entries)", Arena.global(), own -> own.asVector(length));
    }

    CeedVector vector(String name, double[] values) {
        CeedVector vector = vector(name, values.length);
        vector.copyFrom(values);
        return vector;
    }

    /** Builds an operator in a workshop of its own, which has the operator's name. */
    Operator operator(String name, Arena arena, Function<Workshop, Operator> builder) {
        return within("operator '" + name + "'", arena, builder);
    }

    Operator operator(String name, Definition definition) {
        return operator(name, Arena.global(), own -> own.asOperator(name, definition));
    }

    /** The operator that this workshop's owner is. */
    Operator asOperator(String name, Definition definition) {
        SingleAction action = new SingleAction(owner, definition);
        Operands operands = new Operands(owner, List.of(action), false);
        action.build(backend);
        return new Operator(this, name, operands, action, List.of());
    }

    /** The composite that this workshop's owner is. */
    Operator asComposite(String name, List<Operator> parts, boolean sequential) {
        List<SingleAction> terms = parts.stream().map(Operator::onlyTerm).toList();
        Operands operands = new Operands(owner, terms, sequential);
        return new Operator(
                this, name, operands, new CompositeAction(owner, backend, terms, sequential), List.copyOf(parts));
    }

    /** The workshop's owner, as an operator of the same kind as {@code source} with one term for each definition. */
    Operator asLike(Operator source, String name, List<Definition> definitions) {
        if (source.parts().isEmpty()) {
            return asOperator(name, definitions.getFirst());
        }
        List<Operator> parts = IntStream.range(0, definitions.size())
                .mapToObj(i -> operator(name + ", part " + i, definitions.get(i)))
                .toList();
        return asComposite(name, parts, false);
    }

    Operator.Builder builder(QFunction physics) {
        return new Operator.Builder(this, physics);
    }
}
