package dev.jceed.internal.gpu;

import dev.jceed.internal.gpu.source.Variant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds a fast variant in two heats, first the block's size and then its bounds, since each entrant costs a compilation. */
final class Search {
    /** A smaller gain may be noise. */
    private static final double NOTABLE_GAIN = 0.98;

    @FunctionalInterface
    interface Heat {
        /** The seconds of the first entrant, and of each other that runs and whose kernel is no earlier one's. */
        Map<Variant, Double> time(List<Variant> entrants);
    }

    private Search() {}

    static Variant fastest(Heat heat) {
        Variant sized = challenge(heat, Variant.RULE, Variant.RULE.inEachSize());
        return challenge(heat, sized, sized.withEachBounds());
    }

    /** The holder is timed again beside its challengers, because a device's clock drifts while kernels compile. */
    private static Variant challenge(Heat heat, Variant holder, List<Variant> challengers) {
        Map<Variant, Double> seconds = heat.time(Stream.concat(Stream.of(holder), challengers.stream())
                .distinct()
                .toList());
        Map.Entry<Variant, Double> best = Collections.min(seconds.entrySet(), Map.Entry.comparingByValue());
        return best.getValue() < NOTABLE_GAIN * seconds.getOrDefault(holder, 0.0) ? best.getKey() : holder;
    }
}
