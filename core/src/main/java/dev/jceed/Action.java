package dev.jceed;

import dev.jceed.internal.backend.Storage;
import java.util.List;

/** What an {@link Operator} does, under the context's lock: one piece of physics, or the sum of several. */
sealed interface Action permits SingleAction, CompositeAction {
    /** The pieces of physics, in order. */
    List<SingleAction> terms();

    /** The arguments are by term and slot, and have been checked. */
    void apply(Storage[][] vectors, boolean[][] keeps);

    void bind(String field, CeedVector vector);

    void set(String name, Object value);

    void set(Record values);

    Record parameters();

    Plan plan();

    /** Lines for a person, below the operator's name. */
    List<String> describe();
}
