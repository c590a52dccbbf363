package dev.jceed.fem;

import dev.jceed.CeedVector;

/** A matrix or a preconditioner, given by its action on a vector, such as {@code operator::apply} or {@code matrix::apply}. */
@FunctionalInterface
public interface LinearMap {
    /** Overwrites the output, which is not the input, and leaves the input as it was. */
    void apply(CeedVector input, CeedVector output);
}
