package dev.jceed.internal.fem.solid;

import dev.jceed.Eval;
import dev.jceed.QFunction;
import dev.jceed.fem.SpatialFunction;
import java.util.stream.Stream;

/** Stops a run once a value has changed that the function of a load or a support captured. */
@SuppressWarnings("serial") // its lambdas are serializable only so that core can find their code
public final class SampledFunctionsCheck {
    /** Physics that never runs, and only carries the captured values. */
    private final QFunction carrier;

    /** Notes the captured values as they are now. */
    public SampledFunctionsCheck(BodyProblem body) {
        QFunction physics = QFunction.named("loads and supports")
                .lookup(body.materials().lookup())
                .input("u", 1, Eval.NONE)
                .output("v", 1, Eval.NONE)
                .body((u, v) -> v[0] = u[0]);
        for (SampledFunction sampled : Stream.concat(
                        body.loads().functions().stream(), body.supports().functions().stream())
                .toList()) {
            SpatialFunction function = sampled.function();
            physics = physics.dependingOn(sampled.name(), 3, (x, value) -> value[0] = function.at(x[0], x[1], x[2]));
        }
        carrier = physics;
    }

    /** Throws {@link IllegalStateException} if one of them has changed. */
    public void check() {
        try {
            carrier.checkCapturedValues();
        } catch (IllegalStateException changed) {
            throw new IllegalStateException(
                    changed.getMessage()
                            + ". In a Solid, let loads vary in time with Analysis.loadFactor, and fixed values with fixedFactor",
                    changed);
        }
    }
}
