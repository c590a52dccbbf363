package dev.jceed.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded input, and the suite's one measure of agreement. */
final class Numbers {
    /** Relative to the largest entry of the right answer. */
    static final double TOLERANCE = 1e-12;

    private Numbers() {}

    /** Values of either sign, from 0.25 to 1.25 in size, so that none can go missing unseen. */
    static double[] random(Random random, long length) {
        double[] values = new double[Math.toIntExact(length)];
        Arrays.setAll(values, _ -> (0.25 + random.nextDouble()) * (random.nextBoolean() ? 1 : -1));
        return values;
    }

    static double[] sum(double[] a, double[] b) {
        return IntStream.range(0, a.length).mapToDouble(i -> a[i] + b[i]).toArray();
    }

    static double[] times(double factor, double[] values) {
        return Arrays.stream(values).map(value -> factor * value).toArray();
    }

    static double dot(double[] a, double[] b) {
        return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum();
    }

    static void assertClose(String what, double actual, double expected) {
        assertClose(what, new double[] {actual}, new double[] {expected});
    }

    /** An answer that is all zeros, or not finite, would show nothing, and is refused. */
    static void assertClose(String what, double[] actual, double[] expected) {
        double scale = Arrays.stream(expected).map(Math::abs).max().orElse(0);
        assertThat(scale)
                .as("the size of the right answer for %s", what)
                .isPositive()
                .isFinite();
        assertThat(actual).as(what).hasSameSizeAs(expected);
        for (int i = 0; i < expected.length; i++) {
            if (!(Math.abs(actual[i] - expected[i]) <= TOLERANCE * scale)) {
                assertThat(actual[i]).as("%s, entry %d", what, i).isCloseTo(expected[i], within(TOLERANCE * scale));
            }
        }
    }
}
