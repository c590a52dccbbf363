package dev.jceed.internal.qfunction;

import dev.jceed.internal.model.Mode;

/**
 * An input or an output of a QFunction.
 *
 * @param size the number of values at one quadrature point
 */
public record QFunctionField(String name, int size, Mode mode, boolean output) {}
