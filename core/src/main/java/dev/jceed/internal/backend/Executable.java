package dev.jceed.internal.backend;

import dev.jceed.internal.plan.OperatorPlan;

/** One operator's compiled code and parameters. It is applied as a part of a {@link Composition}. */
public abstract class Executable extends QueueResource {
    /**
     * How the operator runs.
     *
     * @param compiled whether building it ran a compiler
     */
    public record Description(String tier, String reason, String source, boolean compiled) {}

    public final OperatorPlan plan;
    public final Failure.Kind physicsFailure;

    protected Executable(OperatorPlan plan, Failure.Kind physicsFailure) {
        this.plan = plan;
        this.physicsFailure = physicsFailure;
    }

    public abstract Description description();

    /** Copies the flattened parameters, for the applies that follow. */
    public abstract void setParameters(double[] slots);

    public final boolean isOutput(int slot) {
        return plan.slots().get(slot).output();
    }

    /** Adds what an apply to these vectors reads, writes and uses to a command. */
    public final Command.Builder declare(Command.Builder command, Storage[] vectors, boolean[] keeps) {
        for (int slot = 0; slot < vectors.length; slot++) {
            if (isOutput(slot)) {
                command.writes(vectors[slot], keeps[slot]);
            } else {
                command.reads(vectors[slot]);
            }
        }
        return command.uses(this);
    }
}
