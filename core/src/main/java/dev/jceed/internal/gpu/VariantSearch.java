package dev.jceed.internal.gpu;

import dev.jceed.internal.gpu.source.Variant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Finds a fast variant of a kernel in two rounds, first for the block's size and then for its launch bounds. Trying
 * every combination would cost a compilation each.
 */
final class VariantSearch {
    /** A smaller gain may be noise. */
    private static final double NOTABLE_GAIN = 0.98;

    @FunctionalInterface
    interface Timing {
        /** The seconds of the first variant, and of each other that loads and whose kernel was not timed before. */
        Map<Variant, Double> time(List<Variant> variants);
    }

    private VariantSearch() {}

    static Variant fastest(Timing timing) {
        Variant sized = fastestOf(timing, Variant.RULE, Variant.RULE.inEachSize());
        return fastestOf(timing, sized, sized.withEachBounds());
    }

    /** The current best is timed again beside the candidates, because a device's clock drifts while kernels compile. */
    private static Variant fastestOf(Timing timing, Variant current, List<Variant> candidates) {
        Map<Variant, Double> seconds = timing.time(Stream.concat(Stream.of(current), candidates.stream())
                .distinct()
                .toList());
        Map.Entry<Variant, Double> best = Collections.min(seconds.entrySet(), Map.Entry.comparingByValue());
        return best.getValue() < NOTABLE_GAIN * seconds.getOrDefault(current, 0.0) ? best.getKey() : current;
    }
}
