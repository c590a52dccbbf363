package dev.jceed;

/**
 * An estimate of the work of one apply, the same on every backend.
 *
 * @param flops the floating-point operations of plain sum factorisation, of the sums into the outputs, and of the
 *     physics, where each branch and each loop's body counts once
 * @param bytes the least memory traffic: each vector and each table of a restriction once, and for a composite
 *     once in each part
 */
public record Cost(long flops, long bytes) {}
