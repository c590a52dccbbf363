package dev.jceed.internal.backend;

/** Several operators that are applied as one. */
public interface Composition {
    /** How the parts are scheduled, in words. */
    String schedule();

    /**
     * Queues an apply of each part, with the arguments of {@link Executable#apply} by part. Of the parts that write one
     * vector, only the first may overwrite it.
     */
    void apply(Storage[][] vectors, boolean[][] keeps);
}
