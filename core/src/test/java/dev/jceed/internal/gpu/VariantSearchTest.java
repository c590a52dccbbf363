package dev.jceed.internal.gpu;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.internal.gpu.source.Variant;
import dev.jceed.internal.gpu.source.Variant.Bounds;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The times are made up. */
class VariantSearchTest {
    private static Variant fastest(Function<Variant, Double> seconds) {
        return VariantSearch.fastest(variants -> variants.stream().collect(toMap(variant -> variant, seconds)));
    }

    @Test
    void anyVariantIsFoundWhenSizeAndBoundsEachHaveOneBest() {
        for (Variant best : Variant.all()) {
            assertThat(fastest(variant -> 1.0
                            + Math.abs(variant.doublings() - best.doublings())
                            + (variant.bounds() == best.bounds() ? 0 : 0.5)))
                    .isEqualTo(best);
        }
    }

    @Test
    void aGainThatMayBeNoiseLeavesTheRuleInPlace() {
        assertThat(fastest(variant -> variant.equals(Variant.RULE) ? 1 : 0.99)).isEqualTo(Variant.RULE);
    }

    @Test
    void aDeviceThatSlowsBetweenTheRoundsHidesNoGain() {
        double[] slowness = {0};

        Variant found = VariantSearch.fastest(variants -> {
            slowness[0]++;
            return variants.stream().collect(toMap(v -> v, v -> slowness[0] * (v.bounds() == Bounds.LOOSER ? 0.9 : 1)));
        });

        assertThat(found).isEqualTo(new Variant(0, Bounds.LOOSER));
    }
}
