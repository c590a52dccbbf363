package dev.jceed.internal.assembly;

import dev.jceed.internal.model.Checks;
import java.util.Locale;
import java.util.function.Supplier;

/** Checks that a result fits a 32-bit index, the device and the Java heap, before any of it is allocated. */
public final class SizeLimits {
    private SizeLimits() {}

    public static int index(String what, long count) {
        return index(what, (double) count);
    }

    /** A count of things that a 32-bit index must reach; as a double where a product could overflow. */
    public static int index(String what, double count) {
        if (count > Checks.MAX_ARRAY_LENGTH) {
            throw new IllegalArgumentException(
                    what + " would have " + text(count) + " entries, and an index reaches " + Checks.MAX_ARRAY_LENGTH);
        }
        return (int) count;
    }

    /** A count of things that each take so many of a backend's {@code capacity} bytes. */
    public static long inMemory(String what, double count, int bytesEach, long capacity) {
        if (count >= 0x1p53) {
            throw new IllegalArgumentException(what + " would have " + text(count) + " entries, which no memory holds");
        }
        if (count * bytesEach > (double) capacity) {
            throw new IllegalArgumentException(what + " would have " + text(count) + " entries and take "
                    + text(count * bytesEach) + " bytes of the device, which has " + capacity);
        }
        return (long) count;
    }

    /**
     * Makes tables of things that an index must reach, and that each take so many bytes of the Java heap. How much of the
     * heap is garbage shows only by trying, so an OutOfMemoryError gives the same message.
     */
    public static <T> T onHeap(String what, double count, int bytesEach, Supplier<T> maker) {
        long bytes = (long) index(what, count) * bytesEach;
        long heap = Runtime.getRuntime().maxMemory();
        String need = what + " would have " + text(count) + " entries and take " + bytes
                + " bytes of the Java heap, which has " + heap;
        if (bytes > heap) {
            throw new IllegalArgumentException(need + "; raise -Xmx");
        }
        try {
            return maker.get();
        } catch (OutOfMemoryError e) {
            throw new IllegalArgumentException(need + ", too few of them free; raise -Xmx", e);
        }
    }

    private static String text(double count) {
        return String.format(Locale.ROOT, "%.0f", count);
    }
}
