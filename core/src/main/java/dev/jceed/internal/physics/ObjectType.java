package dev.jceed.internal.physics;

import dev.jceed.internal.ir.Memory;

/** The class and the layout of an object in the {@link Heap}, which never change. */
sealed interface ObjectType {
    Class<?> type();

    /** An object, with a slot for each of {@link ClassFiles#instanceFields}. An exception has one, its message. */
    record Instance(@Override Class<?> type) implements ObjectType {}

    /** A lambda that the body made, with a slot for each captured value. */
    record Closure(@Override Class<?> type, Lambda lambda) implements ObjectType {}

    /**
     * An array with a slot for each element.
     *
     * @param site what made it: an instruction, or the name of a field
     * @param input the name of the input that it is, else empty
     */
    record Array(@Override Class<?> type, int length, Object site, String input) implements ObjectType {}

    /** A long array that is indexed at run time. Its elements are in the program's memory, so it has no slots. */
    record Scratch(@Override Class<?> type, Memory.Scratch memory, String input) implements ObjectType {}
}
