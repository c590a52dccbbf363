package dev.jceed;

import dev.jceed.internal.backend.Executable;

/**
 * How an {@link Operator} or an {@link Assembly} runs.
 *
 * @param tier {@code gen}, {@code shared} or {@code ref}: the tier that was asked for, or a slower one if the operator
 *     does not fit that; for a composite, the slowest of its parts
 * @param reason why, in words
 * @param source the generated device code as the compiler got it, module after module; empty on the CPU and for a composite
 * @param compiled whether building the operator ran the compiler, rather than finding its kernels in the cache
 */
public record Plan(String tier, String reason, String source, boolean compiled) {
    static Plan of(Executable.Description how) {
        return new Plan(how.tier(), how.reason(), how.source(), how.compiled());
    }

    @Override
    public String toString() {
        return tier + ": " + reason;
    }
}
