package dev.jceed.internal.operator;

import dev.jceed.internal.vector.VectorState;

/** The vector that some passive fields have at present. Fields with one binding share their gather. */
public final class FieldBinding {
    /** Whether the user may replace the vector by {@code Operator.bind}. */
    final boolean rebindable;

    public VectorState vector;

    public FieldBinding(VectorState vector, boolean rebindable) {
        this.vector = vector;
        this.rebindable = rebindable;
    }
}
