package dev.jceed.internal.plan;

import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.model.Mode;
import dev.jceed.internal.model.Tabulation;
import org.jspecify.annotations.Nullable;

/**
 * A field of an operator as a backend sees it: with its restriction and its basis, and a number in place of its vector.
 *
 * @param index the field's place in the order of declaration
 * @param vector a number that the passive fields with one vector share, or {@link #ACTIVE}
 * @param map null for a weight
 * @param basis null for a field whose nodes are the points
 */
public record Port(
        int index,
        int size,
        Mode mode,
        boolean output,
        int vector,
        @Nullable ElementMap map,
        @Nullable Tabulation basis) {
    /** The vector of the active fields. */
    public static final int ACTIVE = -1;
}
