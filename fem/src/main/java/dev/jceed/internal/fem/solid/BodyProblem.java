package dev.jceed.internal.fem.solid;

import dev.jceed.fem.Solid;
import dev.jceed.fem.Space;
import java.util.Map;

/** An immutable snapshot of a {@link Solid}'s definition. */
public record BodyProblem(
        Space space, Materials materials, Supports supports, Loads loads, Map<String, double[]> probes) {}
