package dev.jceed.internal.physics;

import java.io.Serializable;

/**
 * The one signature to which every body is adapted. The adapter is translated along with the body that it calls.
 *
 * @param <P> the record of parameters; a body with none is handed a record with no components
 */
@FunctionalInterface
public interface PointFunction<P> extends Serializable {
    /** Computes the outputs at one point. The fields come in declaration order. */
    void apply(P parameters, double[][] fields);
}
