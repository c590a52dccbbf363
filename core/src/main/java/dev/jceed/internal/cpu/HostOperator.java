package dev.jceed.internal.cpu;

import dev.jceed.internal.backend.Executable;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.lifetime.Pin;
import dev.jceed.internal.physics.PhysicsFault;
import dev.jceed.internal.plan.OperatorPlan;
import org.jspecify.annotations.Nullable;

/** What an apply does on the CPU beside its arithmetic: it holds lent memory, and passes failures on to its outputs. */
public abstract class HostOperator implements Executable {
    protected final OperatorPlan plan;
    private final HostBackend backend;
    private final Failure.Kind physicsFailure;
    private final Pin pin = new Pin();

    protected HostOperator(HostBackend backend, OperatorPlan plan, Failure.Kind physicsFailure) {
        this.backend = backend;
        this.plan = plan;
        this.physicsFailure = physicsFailure;
    }

    /**
     * Computes the outputs, with the arguments of {@link #apply}.
     *
     * @throws PhysicsFault if the physics fails at some point
     */
    protected abstract void compute(Storage[] vectors, boolean[] keeps);

    @Override
    public final void apply(Storage[] vectors, boolean[] keeps) {
        HostStorage.pinLoans(pin, vectors);
        pin.run(() -> {
            Failure failure = run(vectors, keeps);
            if (failure != null) {
                throw failure.report();
            }
        });
    }

    /** Returns the failure of its own physics, if there is one. */
    final @Nullable Failure run(Storage[] vectors, boolean[] keeps) {
        Failure inherited = null;
        for (int slot = 0; slot < vectors.length; slot++) {
            inherited = isOutput(slot) ? inherited : Failure.first(inherited, vectors[slot].failure());
        }
        for (int slot = 0; slot < vectors.length; slot++) {
            if (isOutput(slot)) {
                vectors[slot].markWritten(Failure.first(keeps[slot] ? vectors[slot].failure() : null, inherited));
            }
        }
        try {
            if (inherited == null) {
                compute(vectors, keeps);
            }
            return null;
        } catch (PhysicsFault fault) {
            String message = plan.label() + " failed: " + fault.getMessage();
            Failure failure = new Failure(physicsFailure, message, fault.getCause(), backend.nextFailure());
            for (int slot = 0; slot < vectors.length; slot++) {
                vectors[slot].addFailure(isOutput(slot) ? failure : null);
            }
            return failure;
        }
    }

    protected final boolean isOutput(int slot) {
        return plan.slots().get(slot).output();
    }
}
