/** Operators that are derived from another: its Jacobian, a coarser level with its transfers, and its element inverse. */
package dev.jceed.internal.derived;
