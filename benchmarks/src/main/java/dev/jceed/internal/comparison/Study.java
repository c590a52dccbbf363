package dev.jceed.internal.comparison;

import java.util.Arrays;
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

    static Study named(String name) {
        return Arrays.stream(values())
                .filter(study -> study.toString().equals(name))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(
                        "'" + name + "' is no study; they are " + Arrays.toString(values())));
    }

    /** The name on the command line and in the CSV file. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
