package dev.jceed.internal.assembly;

import java.util.Locale;

/** Refuses what is too large before any of it is made. */
public final class Sizes {
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

    private Sizes() {}

    /** A count of things that a 32-bit index must reach. */
    public static int index(String what, double count) {
        if (count > LONGEST_ARRAY) {
            throw new IllegalArgumentException(
                    what + " would have " + text(count) + " entries, and an index reaches " + LONGEST_ARRAY);
        }
        return (int) count;
    }

    /** A count of doubles whose bytes can be counted. */
    public static long length(String what, double count) {
        if (count >= 0x1p53) {
            throw new IllegalArgumentException(what + " would have " + text(count) + " entries, which no memory holds");
        }
        return (long) count;
    }

    /** As {@link #index}, for things that each take so many bytes of the Java heap. */
    public static int onHeap(String what, double count, int bytesEach) {
        int entries = index(what, count);
        long heap = Runtime.getRuntime().maxMemory();
        if ((long) entries * bytesEach > heap) {
            throw new IllegalArgumentException(what + " would have " + entries + " entries and take "
                    + (long) entries * bytesEach + " bytes of the Java heap, which has " + heap + "; raise -Xmx");
        }
        return entries;
    }

    private static String text(double count) {
        return String.format(Locale.ROOT, "%.0f", count);
    }
}
