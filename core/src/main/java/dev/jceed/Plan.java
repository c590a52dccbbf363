package dev.jceed;

/**
 * How an {@link Operator} runs.
 *
 * @param tier the last part of the resource that runs it, such as {@code gen}
 * @param reason why, in words
 * @param source the generated device code as the compiler got it; empty where there is none
 * @param compiled whether building the operator ran the compiler, rather than finding its kernels in the cache
 */
public record Plan(String tier, String reason, String source, boolean compiled) {
    @Override
    public String toString() {
        return tier + ": " + reason;
    }
}
