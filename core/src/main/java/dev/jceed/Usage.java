package dev.jceed;

/**
 * What a {@link Ceed} holds at one moment, its own few modules and streams included.
 *
 * @param bytes the memory of its vectors, tables, scratch, parameters and buffers on the device
 */
public record Usage(long bytes, int modules, int streams) {}
