package dev.jceed;

/** Checks of numeric arguments, with messages that name the argument. */
final class Checks {
    /** The longest vector whose bytes can be counted. */
    static final long MAX_LENGTH = Long.MAX_VALUE / Double.BYTES;

    private Checks() {}

    static void range(String what, long value, long least, long most) {
        if (value < least) {
            throw new IllegalArgumentException(what + " must be at least " + least + ", but is " + value);
        }
        if (value > most) {
            throw new IllegalArgumentException(what + " must be at most " + most + ", but is " + value);
        }
    }

    static void finite(String what, double[] values) {
        for (int i = 0; i < values.length; i++) {
            if (!Double.isFinite(values[i])) {
                throw new IllegalArgumentException("entry " + i + " of " + what + " is " + values[i]);
            }
        }
    }
}
