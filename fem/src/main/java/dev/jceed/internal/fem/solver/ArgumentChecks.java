package dev.jceed.internal.fem.solver;

/** Checks the value of a user's argument. */
public final class ArgumentChecks {
    private ArgumentChecks() {}

    /** Unless the condition holds, throws {@link IllegalArgumentException} with the message "RULE, but is VALUE". */
    public static void require(boolean holds, String rule, Number value) {
        if (!holds) {
            throw new IllegalArgumentException(rule + ", but is " + value);
        }
    }
}
