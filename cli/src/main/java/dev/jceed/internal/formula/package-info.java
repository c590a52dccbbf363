/** The formulas that the command takes for sources, coefficients and boundary values. They run on the host. */
package dev.jceed.internal.formula;
