/**
 * Assembles diagonals and matrices by ordinary operators. An entry of an element's matrix is the sum over points of a
 * coefficient times a product of two basis functions, so it is the output of an operator whose basis is those products.
 */
package dev.jceed.internal.assembly;
