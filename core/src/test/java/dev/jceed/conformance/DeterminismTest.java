package dev.jceed.conformance;

import static dev.jceed.Eval.INTERP;
import static dev.jceed.Eval.NONE;
import static dev.jceed.conformance.AtPointsTest.SQUARE;
import static dev.jceed.conformance.Numbers.assertClose;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Gallery;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import dev.jceed.Restriction.Strides;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.Platform;
import dev.jceed.testing.SimulatedRuntime;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;

/** The option {@code deterministic}, on operators whose every entry is a sum of many terms from many blocks. */
class DeterminismTest {
    private static final int RUNS = 3;

    private static final QFunction THREE_OUTPUTS = QFunction.named("three outputs")
            .input("u", 2, NONE)
            .output("a", 2, NONE)
            .output("b", 2, NONE)
            .output("c", 2, NONE)
            .body((u, a, b, c) -> {
                for (int i = 0; i < 2; i++) {
                    a[i] = 0.3 * u[i];
                    b[i] = u[0] * u[1 - i];
                    c[i] = u[1] - 0.7 * u[i];
                }
            });

    private final Random random = new Random(64);
    private Platform platform;
    private int elements;
    private int length;

    /** A simulated runtime shuffles a few blocks. A card needs many before they race. */
    @BeforeEach
    void chooseSize(Platform given) {
        platform = given;
        elements = platform.isGpu() && !platform.isGpuOnHost() ? 10_000 : 100;
        length = elements * 18;
    }

    /** Two components, which fall on other nodes' entries if their stride is small. */
    private Restriction crowded(int nodes, int componentStride) {
        int[] offsets = random.ints((long) elements * nodes, 0, elements / 4).toArray();
        return Restriction.offsets(nodes, 2, componentStride, length, offsets);
    }

    private Function<Ceed, Operator> mass(Basis basis, Restriction output) {
        Restriction input = crowded(basis.nodeCount(), elements);
        return ceed -> ceed.operator(Gallery.identity(2, INTERP, INTERP))
                .active("input", input, basis)
                .active("output", output, basis)
                .build();
    }

    private Function<Ceed, Operator> atPoints() {
        int[] counts = IntStream.range(0, elements)
                .map(cell -> cell == 7 ? 700 : cell % 4)
                .toArray();
        Cloud cloud = new Cloud(random, 2, counts);
        Restriction nodes = crowded(9, elements);
        return ceed -> ceed.operator(Gallery.identity(2, INTERP, INTERP))
                .atPoints(cloud.points, ceed.vector(cloud.coordinates))
                .active("input", nodes, SQUARE)
                .active("output", nodes, SQUARE)
                .build();
    }

    /** The first two write each entry once, from different threads. */
    private Function<Ceed, Operator> threeSpaces() {
        Restriction nodes = crowded(9, elements);
        return ceed -> ceed.operator(THREE_OUTPUTS)
                .active("u", nodes)
                .active("a", Restriction.strided(elements, 9, 2, length, new Strides(1, 9, 18)))
                .active("b", Restriction.strided(elements, 9, 2, length, new Strides(2L * elements, elements, 1)))
                .active("c", nodes)
                .build();
    }

    @BackendTest
    void tensorAndDenseBasesGiveTheSameBits() {
        check(mass(SQUARE, crowded(9, elements)));
        check(mass(Basis.triangle(2, Quadrature.triangleOfDegree(4)), crowded(6, elements)));
    }

    @BackendTest
    void orientedRestrictionsGiveTheSameBits() {
        boolean[] flips = new boolean[elements * 9];
        byte[] rows = new byte[flips.length * 3];
        IntStream.range(0, flips.length).forEach(i -> flips[i] = random.nextBoolean());
        IntStream.range(0, rows.length).forEach(i -> rows[i] = (byte) random.nextInt(-2, 3));
        check(mass(SQUARE, crowded(9, elements).oriented(flips)));
        check(mass(SQUARE, crowded(9, 1).curlOriented(rows)));
    }

    @BackendTest
    void overlappingStridesAndCollidingComponentsGiveTheSameBits() {
        check(mass(SQUARE, crowded(9, 3)));
        check(mass(SQUARE, Restriction.strided(elements, 9, 2, length, new Strides(7, length / 2, 1))));
        check(mass(SQUARE, Restriction.strided(elements, 9, 2, length, new Strides(7, 0, 1))));
    }

    @BackendTest
    void aCellWhosePointsFillSeveralBlocksGivesTheSameBits() {
        check(atPoints());
    }

    @BackendTest
    void severalSpacesOfOneVectorGiveTheSameBits() {
        check(threeSpaces());
    }

    @BackendTest
    void aCompositeGivesTheSameBits() {
        var tensor = mass(SQUARE, crowded(9, elements));
        var points = atPoints();
        var spaces = threeSpaces();
        check(ceed -> ceed.composite(tensor.apply(ceed), points.apply(ceed), spaces.apply(ceed))
                .build());
    }

    @BackendTest
    void withNoElementsOrNoPointsTheOutputIsZero() {
        Restriction none = Restriction.offsets(9, 2, 1, length, new int[0]);
        Restriction nodes = crowded(9, elements);
        Cloud empty = new Cloud(random, 2, new int[elements]);
        try (Ceed ceed = platform.open("deterministic=true")) {
            Operator.Builder noElements = ceed.operator(Gallery.identity(2, INTERP, INTERP))
                    .active("input", none, SQUARE)
                    .active("output", none, SQUARE);
            Operator.Builder noPoints = ceed.operator(Gallery.identity(2, INTERP, INTERP))
                    .atPoints(empty.points, ceed.vector(empty.coordinates))
                    .active("input", nodes, SQUARE)
                    .active("output", nodes, SQUARE);
            for (Operator operator : Arrays.asList(noElements.build(), noPoints.build())) {
                assertThat(applyAndAdd(ceed, operator)[0]).containsOnly(0);
            }
        }
    }

    /** Otherwise the other tests would show nothing. */
    @BackendTest
    void withoutTheOptionAnotherOrderOfThreadsChangesTheBitsExceptOnRef(Ceed ceed, SimulatedRuntime runtime) {
        Operator operator = mass(SQUARE, crowded(9, elements)).apply(ceed);
        double[][] first = applyAndAdd(ceed, operator);
        runtime.seed(99);
        assertThat(Arrays.deepEquals(applyAndAdd(ceed, operator), first))
                .isEqualTo(platform.resource().endsWith("/ref"));
    }

    /** Each run has a new operator on a new Ceed. */
    private void check(Function<Ceed, Operator> builder) {
        double[][] first = run(builder, 0);
        try (Ceed reference = Ceed.open(Agreement.REFERENCE)) {
            double[][] expected = applyAndAdd(reference, builder.apply(reference));
            assertClose("apply", first[0], expected[0]);
            assertClose("add", first[1], expected[1]);
        }
        for (int run = 1; run < RUNS; run++) {
            assertThat(Arrays.deepEquals(run(builder, run), first))
                    .as("whether run %d has the bits of the first", run)
                    .isTrue();
        }
    }

    private double[][] run(Function<Ceed, Operator> builder, long order) {
        platform.simulation().ifPresent(runtime -> runtime.seed(order + 1));
        try (Ceed ceed = platform.open("deterministic=true")) {
            Operator operator = builder.apply(ceed);
            assertThat(platform.resource()).endsWith("/" + operator.plan().tier());
            return applyAndAdd(ceed, operator);
        }
    }

    private double[][] applyAndAdd(Ceed ceed, Operator operator) {
        Random values = new Random(1);
        CeedVector u = ceed.vector(Numbers.random(values, length));
        CeedVector overwritten = ceed.vector(Numbers.random(values, length));
        CeedVector summed = ceed.vector(Numbers.random(values, length));
        operator.apply(u, overwritten);
        operator.add(u, summed);
        return new double[][] {overwritten.toArray(), summed.toArray()};
    }
}
