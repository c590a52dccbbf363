package dev.jceed.internal.cpu;

import dev.jceed.internal.backend.Executable;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.lifetime.Scope;
import dev.jceed.internal.loop.PoolWorkers;
import dev.jceed.internal.plan.OperatorPlan;

/** {@code /cpu/self/ref}. */
public final class ReferenceBackend extends HostBackend {
    public ReferenceBackend() {
        super(new PoolWorkers(1), 1);
    }

    @Override
    public Executable build(OperatorPlan plan, Failure.Kind physicsFailure, Scope scope) {
        return new ReferenceOperator(plan, physicsFailure);
    }
}
