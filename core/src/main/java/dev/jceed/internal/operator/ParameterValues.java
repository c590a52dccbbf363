package dev.jceed.internal.operator;

import dev.jceed.internal.physics.ParameterLayout;
import dev.jceed.internal.physics.PhysicsBody;
import java.util.function.BiConsumer;

/** The present parameters of an operator and of all that are derived from it. */
public final class ParameterValues {
    public final ParameterLayout layout;

    /** Replaced and never changed, so that its identity tells whether an executable is up to date. */
    double[] values;

    ParameterValues(PhysicsBody physics) {
        layout = physics.layout();
        values = physics.defaults();
    }

    /** Tries a change on a copy of the values, and returns the step that makes that copy the values. */
    Runnable setting(BiConsumer<ParameterLayout, double[]> change) {
        double[] changed = values.clone();
        change.accept(layout, changed);
        return () -> values = changed;
    }
}
