package dev.jceed.conformance;

import static dev.jceed.testing.PhysicsCorpus.INPUT_SIZE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.PhysicsException;
import dev.jceed.Restriction;
import dev.jceed.Restriction.Strides;
import dev.jceed.testing.OnPlatform;
import dev.jceed.testing.PhysicsCorpus;
import dev.jceed.testing.PhysicsCorpus.Case;
import dev.jceed.testing.Platform;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each body of the corpus in an operator of many points, against the lambda itself at one point after another. */
@OnPlatform
class CorpusOperatorsTest {
    private static final double[] SPECIAL = {
        Double.NaN, 0.0, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 1, -0.5, 2.5
    };

    private final Random random = new Random(7);

    @ParameterizedTest
    @MethodSource("dev.jceed.testing.PhysicsCorpus#cases")
    void aBodyKeepsJavasResultsWithNanInfinityAndSignedZero(Case body) {
        List<double[]> inputs = new ArrayList<>();
        List<double[]> expected = new ArrayList<>();
        try (Ceed reference = Ceed.open(Agreement.REFERENCE)) {
            Batch single = new Batch(reference, body, 1);
            for (double[] x : inputs()) {
                try {
                    expected.add(single.run(List.of(x)));
                    inputs.add(x);
                } catch (PhysicsException e) {
                    assertThat(Arrays.stream(x)).as("a point that fails").anyMatch(value -> !Double.isFinite(value));
                }
            }
        }
        for (Platform platform : Platform.oneTier()) {
            FastCpu.checkEachWay(
                    platform, ceed -> assertSame(new Batch(ceed, body, inputs.size()).run(inputs), expected, inputs));
        }
    }

    @ParameterizedTest
    @MethodSource("dev.jceed.testing.PhysicsCorpus#faulting")
    void oneBadPointFailsTheApplyWithItsLineAndTheNextApplyWorks(Case body) {
        List<double[]> good =
                Stream.generate(() -> withFirst(random.nextDouble())).limit(70).toList();
        List<double[]> bad = new ArrayList<>(good);
        bad.set(41, withFirst(2.5));
        PhysicsException failure;
        List<double[]> expected;
        try (Ceed reference = Ceed.open(Agreement.REFERENCE)) {
            Batch single = new Batch(reference, body, 1);
            failure = catchThrowableOfType(PhysicsException.class, () -> single.run(List.of(bad.get(41))));
            expected = good.stream().map(x -> single.run(List.of(x))).toList();
        }
        assertThat(failure).hasMessageContainingAll("operator '" + body + "' failed", "FaultingBodies.java:");

        for (Platform platform : Platform.oneTier()) {
            FastCpu.checkEachWay(platform, ceed -> {
                Batch batch = new Batch(ceed, body, good.size());
                assertThatExceptionOfType(PhysicsException.class)
                        .isThrownBy(() -> batch.run(bad))
                        .withMessage(failure.getMessage());
                assertSame(batch.run(good), expected, good);
            });
        }
    }

    private double[] withFirst(double value) {
        double[] x = PhysicsCorpus.input(random);
        x[0] = value;
        return x;
    }

    /** Ordinary points, and as many with each pair of special values in the first two slots and others at random. */
    private List<double[]> inputs() {
        List<double[]> inputs = new ArrayList<>();
        for (double first : SPECIAL) {
            for (double second : SPECIAL) {
                double[] x = PhysicsCorpus.input(random);
                Arrays.setAll(x, slot -> random.nextInt(4) == 0 ? SPECIAL[random.nextInt(SPECIAL.length)] : x[slot]);
                x[0] = first;
                x[1] = second;
                inputs.add(x);
                inputs.add(PhysicsCorpus.input(random));
            }
        }
        return inputs;
    }

    /** A device may fuse a product with a sum, so only zeros and what is not finite must agree to the bit. */
    private static void assertSame(double[] actual, List<double[]> expected, List<double[]> inputs) {
        int size = expected.getFirst().length;
        for (int i = 0; i < actual.length; i++) {
            double right = expected.get(i / size)[i % size];
            boolean exact = !Double.isFinite(right) || (right == 0 && actual[i] == 0);
            boolean same = exact
                    ? Double.compare(actual[i], right) == 0
                    : Math.abs(actual[i] - right) <= Numbers.TOLERANCE * Math.max(1, Math.abs(right));
            if (!same) {
                assertThat((Object) actual[i])
                        .as("y[%d] at %s", i % size, Arrays.toString(inputs.get(i / size)))
                        .isEqualTo(right);
            }
        }
    }

    /** Inputs and outputs are {@code [point][slot]}. */
    private static final class Batch {
        private final Operator operator;
        private final CeedVector x;
        private final CeedVector y;

        Batch(Ceed ceed, Case body, int points) {
            Restriction in = byPoint(points, INPUT_SIZE);
            Restriction out = byPoint(points, body.outputSize());
            operator = ceed.operator(body.function())
                    .active("x", in)
                    .active("y", out)
                    .build();
            x = ceed.vector(in);
            y = ceed.vector(out);
        }

        private static Restriction byPoint(int points, int size) {
            return Restriction.strided(points, 1, size, (long) points * size, new Strides(0, 1, size));
        }

        /** Sums into negative zeros, which alone leave every value as it is. */
        double[] run(List<double[]> inputs) {
            x.copyFrom(inputs.stream().flatMapToDouble(Arrays::stream).toArray());
            y.fill(-0.0);
            operator.add(x, y);
            return y.toArray();
        }
    }
}
