package dev.jceed.internal.fem.solid;

import dev.jceed.fem.Solid;
import dev.jceed.fem.Space;
import java.util.Map;

/** A {@link Solid} as it was posed at some moment. Immutable. */
public record BodyProblem(
        Space space, Materials materials, Supports supports, Loads loads, Map<String, double[]> probes) {}
