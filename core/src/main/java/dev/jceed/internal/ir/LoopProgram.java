package dev.jceed.internal.ir;

import java.lang.reflect.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The translated lambda of a parallel loop. Its program has no ports, and yields the lambda's result if there is one.
 * Parameter slots 0 and 1 are the indices, and slot {@code FIRST_CAPTURE + n} is {@code captures.get(n)}.
 *
 * @param method the Java method in which the lambda is written
 * @param form the lambda's interface
 */
public record LoopProgram(String method, Class<?> form, Program program, List<Capture> captures) {
    public static final int FIRST_CAPTURE = 2;

    /**
     * A value that the lambda reads from outside itself.
     *
     * @param field the field of the capture number {@code source} that holds it, or null if it is the lambda's own
     *     captured value number {@code source}
     */
    public record Capture(
            Class<?> type, int source, @Nullable Field field) {}
}
