package dev.jceed.internal.gpu.source;

import java.util.List;

/**
 * A generated kernel without the vendor's definitions, and how to launch it.
 *
 * @param items the elements, or the points, that the grid covers
 * @param summary how the work is spread over threads, in words
 */
public record KernelSource(
        String name,
        String text,
        List<Argument> arguments,
        long items,
        int itemsPerBlock,
        int threads,
        int sharedBytes,
        String summary) {}
