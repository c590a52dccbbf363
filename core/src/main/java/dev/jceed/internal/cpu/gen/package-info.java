/**
 * {@code /cpu/self/gen}: takes batches of elements, one a SIMD lane, through a list of steps that call generated routines.
 * Threads take ranges of batches, and each sum keeps the order that one thread would give it.
 */
package dev.jceed.internal.cpu.gen;
