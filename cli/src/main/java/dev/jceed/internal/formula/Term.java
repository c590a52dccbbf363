package dev.jceed.internal.formula;

/** A part of a formula, as a function of the variables' values. */
interface Term {
    double at(double[] values);
}
