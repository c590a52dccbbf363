package dev.jceed.internal.fem.gmsh;

import java.util.Arrays;

/** Maps a file's node numbers, which may have any gaps and order, to indices from 0. Memory grows only with their count. */
final class NodeNumbers {
    static final int UNKNOWN = -1;

    /** So many nodes keep the table, and their coordinates, within an array. */
    static final int MOST = 1 << 29;

    private long[] numbers = new long[16];

    /** Open addressing, at most half full. An entry is a place plus 1. */
    private int[] table = new int[32];

    private int count;

    int count() {
        return count;
    }

    /** Gives a number the next place, or returns false if it has one. */
    boolean add(long number) {
        if (count == numbers.length) {
            numbers = Arrays.copyOf(numbers, 2 * count);
            table = new int[4 * count];
            for (int place = 0; place < count; place++) {
                table[slot(numbers[place])] = place + 1;
            }
        }
        int slot = slot(number);
        if (table[slot] != 0) {
            return false;
        }
        numbers[count++] = number;
        table[slot] = count;
        return true;
    }

    /** Whether the numbers are other than 1 to their count. */
    boolean hasGaps() {
        return Arrays.stream(numbers, 0, count).anyMatch(number -> number > count);
    }

    int place(long number) {
        long guess = number - numbers[0];
        return guess >= 0 && guess < count && numbers[(int) guess] == number ? (int) guess : table[slot(number)] - 1;
    }

    private int slot(long number) {
        long mixed = number * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> Integer.SIZE)) * 0x9E3779B97F4A7C15L;
        int slot = (int) (mixed >>> Integer.SIZE) & (table.length - 1);
        while (table[slot] != 0 && numbers[table[slot] - 1] != number) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
    }
}
