package dev.jceed.internal.model;

/** What a field holds at a quadrature point. With C components, part p of component c is slot {@code p * C + c}. */
public enum Mode {
    NONE,
    INTERP,
    GRAD,
    DIV,
    CURL,
    WEIGHT
}
