package dev.jceed.internal.model;

/** Checks of numeric arguments, with messages that name the argument. */
public final class Checks {
    /** The longest vector whose bytes can be counted. */
    public static final long MAX_LENGTH = Long.MAX_VALUE / Double.BYTES;

    /** The longest array that every JVM can allocate. */
    public static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    private Checks() {}

    public static void range(String what, long value, long least, long most) {
        if (value < least) {
            throw new IllegalArgumentException(what + " must be at least " + least + ", but is " + value);
        }
        if (value > most) {
            throw new IllegalArgumentException(what + " must be at most " + most + ", but is " + value);
        }
    }

    public static void finite(String what, double[] values) {
        for (int i = 0; i < values.length; i++) {
            if (!Double.isFinite(values[i])) {
                throw new IllegalArgumentException("entry " + i + " of " + what + " is " + values[i]);
            }
        }
    }
}
