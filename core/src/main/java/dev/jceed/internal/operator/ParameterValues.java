package dev.jceed.internal.operator;

import dev.jceed.internal.physics.ParameterLayout;
import dev.jceed.internal.physics.PhysicsBody;

/** The present parameters of an operator and of all that are derived from it. */
public final class ParameterValues {
    public final ParameterLayout layout;

    /** Replaced and never changed, so that its identity tells whether an executable is up to date. */
    double[] values;

    ParameterValues(PhysicsBody physics) {
        layout = physics.layout();
        values = physics.defaults();
    }

    /** Checks a new value, and returns the step that sets it. */
    Runnable setting(String name, Object value) {
        double[] changed = values.clone();
        layout.set(changed, name, value);
        return () -> values = changed;
    }

    /** Checks new values, and returns the step that sets them. */
    Runnable setting(Record all) {
        double[] changed = values.clone();
        layout.setAll(changed, all);
        return () -> values = changed;
    }
}
