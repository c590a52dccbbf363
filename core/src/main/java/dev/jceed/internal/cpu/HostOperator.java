package dev.jceed.internal.cpu;

import dev.jceed.internal.backend.Command;
import dev.jceed.internal.backend.Executable;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.backend.FaultSource;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.physics.PhysicsFault;
import dev.jceed.internal.plan.OperatorPlan;
import java.util.List;

/** An operator that computes on the CPU. */
public abstract class HostOperator extends Executable {
    protected HostOperator(OperatorPlan plan, Failure.Kind physicsFailure) {
        super(plan, physicsFailure);
    }

    /**
     * Computes the outputs. There is a vector for each slot of the plan, and {@code keeps} says which are added to.
     *
     * @throws PhysicsFault if the physics fails at some point
     */
    protected abstract void compute(Storage[] vectors, boolean[] keeps);

    final Command command(Storage[] vectors, boolean[] keeps) {
        FaultSource physics = new FaultSource(plan.label(), List.of(), physicsFailure);
        return declare(new Command.Builder(), vectors, keeps)
                .build(plan.label(), physics, () -> compute(vectors, keeps));
    }
}
