package dev.jceed.internal.cpu.bytecode;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Memory by address. Any thread can reach a confined segment this way, and the JIT has no owner, lifetime or class of
 * segment to test. Whoever hands out an address keeps its memory alive meanwhile.
 */
public final class Raw {
    @SuppressWarnings("restricted")
    static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    /** Changes no real address, but tells the JIT that it and its neighbours lie within {@link #ALL}. */
    static final long ADDRESS_MASK = (1L << 62) - 1;

    /** The same for a distance in bytes that is multiplied by a small constant. */
    static final long STRIDE_MASK = (1L << 50) - 1;

    /** Not final, so that no compiler knows its value. {@link MethodCode#hiddenFromC1} reads it. */
    static int unknown;

    private Raw() {}

    public static double get(long address) {
        return ALL.get(JAVA_DOUBLE_UNALIGNED, address & ADDRESS_MASK);
    }

    public static void set(long address, double value) {
        ALL.set(JAVA_DOUBLE_UNALIGNED, address & ADDRESS_MASK, value);
    }

    public static long getLong(long address) {
        return ALL.get(JAVA_LONG_UNALIGNED, address & ADDRESS_MASK);
    }

    public static void setLong(long address, long value) {
        ALL.set(JAVA_LONG_UNALIGNED, address & ADDRESS_MASK, value);
    }

    public static void read(long address, long[] target, int count) {
        MemorySegment.copy(ALL, JAVA_LONG_UNALIGNED, address, target, 0, count);
    }

    public static void write(long address, long[] source, int count) {
        MemorySegment.copy(source, 0, ALL, JAVA_LONG_UNALIGNED, address, count);
    }

    /** Copies rows that start {@code stride} doubles apart to consecutive places in an array. */
    static void readRows(long address, long stride, double[] target, int first, int rows, int width) {
        if (stride == width) {
            MemorySegment.copy(ALL, JAVA_DOUBLE_UNALIGNED, address, target, first, rows * width);
            return;
        }
        for (int row = 0; row < rows; row++) {
            readRows(address + row * stride * Double.BYTES, width, target, first + row * width, 1, width);
        }
    }

    /** The reverse of {@link #readRows}. */
    static void writeRows(long address, long stride, double[] source, int first, int rows, int width) {
        if (stride == width) {
            MemorySegment.copy(source, first, ALL, JAVA_DOUBLE_UNALIGNED, address, rows * width);
            return;
        }
        for (int row = 0; row < rows; row++) {
            writeRows(address + row * stride * Double.BYTES, width, source, first + row * width, 1, width);
        }
    }

    public static void add(long address, double value) {
        set(address, get(address) + value);
    }

    /** With a fixed count, which the JIT unrolls. */
    public static void zeroEight(long address) {
        long start = address & ADDRESS_MASK;
        for (int i = 0; i < 8; i++) {
            ALL.set(JAVA_LONG_UNALIGNED, start + (long) i * Long.BYTES, 0);
        }
    }

    public static void zero(long address, long doubles) {
        for (long i = 0; i < doubles; i++) {
            set(address + i * Double.BYTES, 0);
        }
    }
}
