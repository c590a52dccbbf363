package dev.jceed.conformance;

import static dev.jceed.Eval.NONE;
import static dev.jceed.conformance.Numbers.assertClose;
import static dev.jceed.conformance.ProbedMatrix.written;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jceed.Assembly;
import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.CompressedPattern;
import dev.jceed.CoordinatePattern;
import dev.jceed.Eval;
import dev.jceed.Operator;
import dev.jceed.Quadrature;
import dev.jceed.SparseMatrix;
import dev.jceed.Usage;
import dev.jceed.device.DeviceException;
import dev.jceed.internal.gpu.GpuBackend;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import dev.jceed.testing.SimulatedRuntime;
import java.nio.IntBuffer;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Compressed rows that a GPU finds with its own loops, against the sums of the coordinate form. */
final class CompressedPatternTest {
    private static final Basis TRIANGLE = Basis.triangle(2, Quadrature.triangleOfDegree(2));
    private static final int NODES = 700;

    private final Random random = new Random(1902);
    private final String leastWork = System.getProperty(GpuBackend.LEAST_WORK_PROPERTY);

    @BeforeEach
    void sendSmallSetUpsToTheDevice() {
        System.setProperty(GpuBackend.LEAST_WORK_PROPERTY, "0");
    }

    @AfterEach
    void restoreTheLeastWork() {
        System.getProperties().compute(GpuBackend.LEAST_WORK_PROPERTY, (_, _) -> leastWork);
    }

    /** Elements may list a node twice. A tenth of the uses are of node 5, and the last node is in no element. */
    private int[] numbers(int count) {
        return random.ints(count, 0, NODES - 1)
                .map(node -> node % 10 == 0 ? 5 : node)
                .toArray();
    }

    private BilinearForm cells(int components) {
        return BilinearForm.on(Layout.interleaved(6, components, NODES, numbers(6 * 600)), TRIANGLE, Eval.INTERP);
    }

    private static SortedMap<Long, Double> summed(Ceed ceed, Assembly assembly) {
        CoordinatePattern coordinates = assembly.coordinatePattern();
        IntBuffer rows = coordinates.rows();
        IntBuffer columns = coordinates.columns();
        TreeMap<Long, Double> sums = new TreeMap<>();
        for (double value : written(ceed, coordinates.size(), assembly::coordinateValues)) {
            sums.merge((long) rows.get() << Integer.SIZE | columns.get(), value, Double::sum);
        }
        return sums;
    }

    private static void assertPlaces(CompressedPattern pattern, SortedMap<Long, Double> expected) {
        IntBuffer starts = pattern.rowStarts();
        IntBuffer columns = pattern.columns();
        LongStream.Builder places = LongStream.builder();
        for (int row = 0; row < pattern.rowCount(); row++) {
            for (int k = starts.get(row); k < starts.get(row + 1); k++) {
                places.add((long) row << Integer.SIZE | columns.get(k));
            }
        }
        assertThat(places.build().toArray())
                .isEqualTo(expected.keySet().stream().mapToLong(Long::longValue).toArray());
    }

    private static void check(Ceed ceed, Operator operator) {
        Assembly assembly = operator.assembly();
        SortedMap<Long, Double> expected = summed(ceed, assembly);
        assertPlaces(assembly.compressedPattern(), expected);
        double[] values = written(ceed, expected.size(), assembly::compressedValues);
        assertClose(
                "the values",
                values,
                expected.values().stream().mapToDouble(Double::doubleValue).toArray());
        assertThat(written(ceed, expected.size(), assembly::compressedValues)).isEqualTo(values);
    }

    @BackendTest
    @OneTier
    void partsWithInterleavedComponentsAndElementsOfTwoSizesSumByNodes(Ceed ceed) {
        BilinearForm edges = BilinearForm.on(Layout.interleaved(3, 2, NODES, numbers(3 * 90)), null, NONE);
        check(ceed, ceed.composite(edges.build(ceed), cells(2).build(ceed)).build());
    }

    @BackendTest
    @OneTier
    @Tag("extended")
    void interleavedRowsMeetBlockedColumnsAndTheReverse(Ceed ceed) {
        Layout interleaved = Layout.interleaved(6, 3, NODES, numbers(6 * 400));
        Layout blocked = Layout.blocked(6, 2, NODES, numbers(6 * 400));
        check(ceed, coupling(blocked, interleaved).build(ceed));
        check(ceed, coupling(interleaved, blocked).build(ceed));
    }

    private static BilinearForm coupling(Layout from, Layout to) {
        return new BilinearForm().from(from, TRIANGLE, Eval.INTERP).to(to, TRIANGLE, Eval.INTERP);
    }

    @BackendTest
    @OneTier
    @Tag("extended")
    void aPatternIsFirstReadAfterItsCeedHasClosed(Platform platform) {
        CompressedPattern pattern;
        SortedMap<Long, Double> expected;
        try (Ceed ceed = platform.open()) {
            Assembly assembly = cells(1).build(ceed).assembly();
            expected = summed(ceed, assembly);
            pattern = assembly.compressedPattern();
        }
        assertPlaces(pattern, expected);
    }

    @BackendTest
    @OneTier
    @Tag("extended")
    void aMatrixOutlivesItsOperatorAndMayBeOnAnotherCeed(Ceed ceed, Platform platform) {
        Operator operator = cells(1).build(ceed);
        CompressedPattern pattern = operator.assembly().compressedPattern();
        double[] values = written(ceed, pattern.size(), operator.assembly()::compressedValues);
        double[] x = Numbers.random(random, NODES);
        double[] expected = written(ceed, NODES, y -> operator.apply(ceed.vector(x), y));
        try (Ceed other = platform.open()) {
            SparseMatrix before = ceed.matrix(pattern, ceed.vector(values));
            SparseMatrix elsewhere = other.matrix(pattern, other.vector(values));
            operator.close();
            SparseMatrix after = ceed.matrix(pattern, ceed.vector(values));

            assertClose("made before", written(ceed, NODES, y -> before.apply(ceed.vector(x), y)), expected);
            assertClose("made after", written(ceed, NODES, y -> after.apply(ceed.vector(x), y)), expected);
            assertClose("elsewhere", written(other, NODES, y -> elsewhere.apply(other.vector(x), y)), expected);
        }
    }

    @BackendTest
    @OneTier
    void aTargetOfAnotherLengthIsRefused(Ceed ceed) {
        Layout nodes = Layout.interleaved(3, 1, 4, new int[] {0, 1, 2, 3, 2, 1});
        Assembly assembly = BilinearForm.on(nodes, null, NONE).build(ceed).assembly();
        CeedVector target = ceed.vector(15);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> assembly.compressedValues(target))
                .withMessageContainingAll("compressed matrix", "needs 14 entries");
    }

    @BackendTest
    @OneTier
    @Tag("slow")
    void aPatternThatFailsAtAnyNativeCallLeavesNothingAndCanBeRetried(Ceed ceed, SimulatedRuntime runtime) {
        BilinearForm form = cells(1);
        // The loops' modules stay loaded.
        form.build(ceed).assembly().compressedPattern();
        Operator operator = form.build(ceed);
        Usage before = ceed.usage();
        int call = 1;
        for (; ; call += 3) {
            runtime.failCall(call);
            try {
                operator.assembly().compressedPattern();
                break;
            } catch (DeviceException e) {
                assertThat(ceed.usage()).as("after call %d", call).isEqualTo(before);
            } finally {
                runtime.disarm();
            }
        }
        assertThat(call).isGreaterThan(30);
        check(ceed, operator);
    }
}
