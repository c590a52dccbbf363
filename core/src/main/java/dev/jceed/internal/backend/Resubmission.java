package dev.jceed.internal.backend;

/** Submits the same commands to their queue many times. */
public interface Resubmission {
    void submit();

    /** Whether the last submission was one launch of a {@link Graph}. */
    default boolean usedGraph() {
        return false;
    }
}
