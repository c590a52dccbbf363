/**
 * The host's share of assembly: which entries are wanted, and the bases and tables with which ordinary operators compute
 * them. An entry of an element's matrix is the sum over points of a coefficient times a product of two basis functions,
 * so it is the output of an operator whose basis is those products.
 */
package dev.jceed.internal.assembly;
