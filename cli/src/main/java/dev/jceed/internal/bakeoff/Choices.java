package dev.jceed.internal.bakeoff;

import java.util.Arrays;

/** Finds a choice by the name that it prints. */
public final class Choices {
    private Choices() {}

    /** Throws {@link IllegalArgumentException}, with the valid names, if none matches. */
    public static <T> T named(String name, T[] choices) {
        return Arrays.stream(choices)
                .filter(choice -> String.valueOf(choice).equals(name))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("'" + name + "' is not one of " + Arrays.toString(choices)));
    }
}
