package dev.jceed.internal.physics;

import dev.jceed.internal.ir.Value;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a local variable, a stack entry, a field or an array element holds during symbolic execution. */
sealed interface Datum {
    /** The references that this one may be: the options of a choice, else itself. */
    default List<Datum> options() {
        return List.of(this);
    }

    /** This datum with the IR value that it holds, if any, replaced. */
    default Datum replace(UnaryOperator<Value> change) {
        return switch (this) {
            case Scalar scalar -> new Scalar(change.apply(scalar.value()));
            case Choice choice -> new Choice(change.apply(choice.selector()), choice.options());
            default -> this;
        };
    }

    /** The IR value of a number. */
    default Value value() {
        throw new IllegalStateException(this + " is not a number");
    }

    /** A number. As in the JVM, a boolean is an int. */
    record Scalar(@Override Value value) implements Datum {
        static Scalar ofInt(int value) {
            return new Scalar(Value.ofInt(value));
        }

        static Scalar ofBoolean(boolean value) {
            return ofInt(value ? 1 : 0);
        }
    }

    enum Special implements Datum {
        /** No value: a dead variable, the second half of a double or a long, or the result of a void method. */
        NONE,
        NULL
    }

    /** An object that the body made, or a field's array. It lives in the {@link Heap}. */
    record Local(int id) implements Datum {}

    /** A record or an array among the parameters. */
    record Parameter(ParameterNode node) implements Datum {}

    /** An object that a parallel loop reaches through what it has captured, by its parameter slot. */
    record Argument(Class<?> type, int slot, LoopCaptures captures) implements Datum {}

    /** One of several references, none of them a choice, by an index that is known only at run time. */
    record Choice(Value selector, @Override List<Datum> options) implements Datum {}

    /** A string that is known only in part, which is good for nothing but a message. */
    record Text(String template) implements Datum {}

    /** What a floating-point or long comparison leaves for the jump after it: -1, 0, 1, or {@code unordered} for NaN. */
    record Comparison(Value left, Value right, int unordered) implements Datum {}

    /**
     * An object that existed before translation. Two are equal if they stand for the very same object.
     *
     * @param name what to call it in a message
     * @param origin where it was read from, if that is known
     */
    record Captured(Object object, String name, LambdaSites.@Nullable Origin origin) implements Datum {
        Captured(Object object, String name) {
            this(object, name, null);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Captured captured && captured.object == object;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(object);
        }

        /** Runs none of the user's code. */
        @Override
        public String toString() {
            return name;
        }
    }
}
