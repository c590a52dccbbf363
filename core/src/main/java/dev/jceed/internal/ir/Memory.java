package dev.jceed.internal.ir;

import java.util.List;

/** An array that can be read at an index that is known only at run time. */
public sealed interface Memory {
    /** The type of an entry. */
    Type type();

    /** The parameter slots, read as doubles or as ints. */
    record Parameters(Type type) implements Memory {}

    /** Constants of one type. */
    record Table(Type type, List<Value.Constant> entries) implements Memory {
        public Table {
            entries = List.copyOf(entries);
        }
    }

    /** An array private to the point, and the only memory that can be written. It is cleared before its first use. */
    record Scratch(Type type, int id, int length) implements Memory {}
}
