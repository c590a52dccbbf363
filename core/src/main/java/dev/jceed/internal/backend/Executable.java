package dev.jceed.internal.backend;

/** An operator that is ready to run. */
public interface Executable {
    /**
     * How the operator runs.
     *
     * @param compiled whether building it ran a compiler
     */
    record Description(String tier, String reason, String source, boolean compiled) {}

    Description description();

    /** Copies the flattened parameters, for the applies that follow. */
    void setParameters(double[] slots);

    /**
     * Queues an apply.
     *
     * @param vectors one for each slot of the plan; outputs overlap no input, and only passive ones may repeat
     * @param keeps by slot, whether an output is summed into rather than overwritten
     */
    void apply(Storage[] vectors, boolean[] keeps);
}
