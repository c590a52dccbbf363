package dev.jceed.internal.plan;

/** What a field holds at a quadrature point. */
public enum Mode {
    NONE,
    INTERP,
    GRAD,
    WEIGHT
}
