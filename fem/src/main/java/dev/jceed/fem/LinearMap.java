package dev.jceed.fem;

import dev.jceed.CeedVector;

/** A matrix or a preconditioner, known by its action. {@code operator::apply} and {@code matrix::apply} are two. */
@FunctionalInterface
public interface LinearMap {
    /** Overwrites the output, which is not the input, and leaves the input as it was. */
    void apply(CeedVector input, CeedVector output);
}
