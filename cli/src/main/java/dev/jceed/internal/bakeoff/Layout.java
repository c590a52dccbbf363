package dev.jceed.internal.bakeoff;

import java.util.Locale;

/** The order of a vector's entries, slowest index first. */
public enum Layout {
    /** {@code [node][component]} */
    INTERLEAVED,
    /** {@code [component][node]} */
    BLOCKED;

    public static Layout named(String name) {
        return Choices.named(name, values());
    }

    /** The name on the command line and in CSV files. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
