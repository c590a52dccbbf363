/**
 * Writes the hot loops of {@code /cpu/self/gen} as small hidden classes. A <i>pack</i> is one double for each SIMD lane,
 * and each lane works on another element.
 *
 * <p>Each loop is a class of its own, and no vector crosses a call: in a larger method the JIT's budget of nodes runs out,
 * and it then allocates every vector. Routines work on raw addresses and check nothing.
 */
package dev.jceed.internal.cpu.bytecode;
