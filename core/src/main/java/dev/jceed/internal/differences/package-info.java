/** Compares a Jacobian with central differences, on arrays of the host. */
package dev.jceed.internal.differences;
