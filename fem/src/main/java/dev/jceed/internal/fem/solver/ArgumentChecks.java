package dev.jceed.internal.fem.solver;

/** Checks the value of a user's argument. */
public final class ArgumentChecks {
    private ArgumentChecks() {}

    /** Returns the index, or throws {@link IllegalArgumentException} if there is no such item among so many. */
    public static int index(String item, int index, int count) {
        if (index < 0 || index >= count) {
            throw new IllegalArgumentException(
                    "there is no " + item + " " + index + " among " + count + ", counted from 0");
        }
        return index;
    }

    /** Unless the condition holds, throws {@link IllegalArgumentException} with the message "RULE, but is VALUE". */
    public static void require(boolean holds, String rule, Number value) {
        if (!holds) {
            throw new IllegalArgumentException(rule + ", but is " + value);
        }
    }
}
