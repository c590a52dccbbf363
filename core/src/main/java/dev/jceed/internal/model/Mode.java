package dev.jceed.internal.model;

/** A field's evaluation mode. A <i>part</i> p is a direction, and part p of component c of C is slot {@code p * C + c}. */
public enum Mode {
    NONE,
    INTERP,
    GRAD,
    DIV,
    CURL,
    WEIGHT
}
