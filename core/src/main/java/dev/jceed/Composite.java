package dev.jceed;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.operator.BuiltOperator;
import dev.jceed.internal.operator.OperatorFactory;
import java.lang.foreign.Arena;
import java.util.List;

/**
 * Builds an {@link Operator} that is the sum of others, from {@link Ceed#composite}. It is for one thread.
 *
 * <p>The parts share the active input and output, though a part may lack either. A vector that several parts write gets
 * their sum. The composite does not own its parts, and they stay usable by themselves.
 *
 * <p>On a GPU the parts run side by side, on streams that the composite creates once and destroys when it closes. They
 * run in order if it is {@link #sequential}, or if the {@code Ceed} is deterministic.
 */
public final class Composite {
    private final OperatorFactory factory;
    private final List<Operator> parts;
    private String name = "composite";
    private boolean sequential;

    Composite(OperatorFactory factory, List<Operator> parts) {
        if (parts.isEmpty()) {
            throw new IllegalArgumentException("a composite needs at least one part");
        }
        for (Operator part : parts) {
            if (!part.parts().isEmpty()) {
                throw new IllegalArgumentException(part + " is itself a composite; list its parts() instead");
            }
        }
        this.factory = factory;
        this.parts = List.copyOf(parts);
    }

    /** Names the composite in messages. */
    public Composite named(String compositeName) {
        name = requireNonNull(compositeName, "name");
        return this;
    }

    /**
     * Runs the parts in order, so that a passive input of one may be a passive output of another. A part sees what
     * the parts before it have written, and otherwise what the vector held before the apply.
     */
    public Composite sequential() {
        sequential = true;
        return this;
    }

    /**
     * Builds the composite.
     *
     * @throws IllegalArgumentException if a part is another {@code Ceed}'s, the parts' active vectors differ in length,
     *     or one part reads what another writes and the composite is not sequential
     * @throws IllegalStateException if a part or one of its passive vectors is closed
     */
    public Operator build() {
        return build(Arena.global());
    }

    /** As {@link #build()}, to be closed with the arena. */
    public Operator build(Arena arena) {
        List<BuiltOperator> built = parts.stream().map(part -> part.built).toList();
        return factory.operator(
                name, arena, own -> new Operator(own.asComposite(name, built, sequential), parts, null));
    }
}
