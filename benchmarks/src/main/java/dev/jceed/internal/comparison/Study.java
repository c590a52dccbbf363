package dev.jceed.internal.comparison;

import java.util.Locale;

/** The things that a run can measure, in the order in which it does. */
enum Study {
    BAKEOFF,
    WORKLOADS,
    COMPOSITE,
    DETERMINISTIC,
    FIRST_CALL,
    BANDWIDTH,
    SIZES;

    /** The name on the command line and in the CSV file. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
