package dev.jceed.fem;

import static dev.jceed.fem.HostMatrix.distance;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.EntryList;
import dev.jceed.SparseMatrix;
import dev.jceed.Usage;
import dev.jceed.fem.AlgebraicMultigrid.Size;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Smoothed aggregation on matrices that the tests assemble themselves. */
@OneTier
class AlgebraicMultigridTest {
    private final Random random = new Random(8);

    private static GridMatrix warped(int cells, int components) {
        return new GridMatrix(cells, components, GridMatrix::warp, _ -> 1);
    }

    private static AlgebraicMultigrid.Builder clamped(Ceed ceed, GridMatrix grid) {
        return AlgebraicMultigrid.builder(ceed, grid.pattern).fixed(grid.face(0));
    }

    /** Counts can be had on the CPU, and a simulated card would take minutes. */
    private static void onlyWhereFast(Platform platform) {
        assumeFalse(platform.simulation().isPresent(), "too large for a simulated card");
    }

    private int iterations(Ceed ceed, GridMatrix grid, AlgebraicMultigrid.Builder options) {
        return iterations(ceed, grid, grid.face(0), options.build(ceed.vector(grid.values)));
    }

    private int iterations(Ceed ceed, GridMatrix grid, int[] fixed, AlgebraicMultigrid cycle) {
        double[] b = grid.times(random.doubles(grid.length).toArray(), fixed);
        SparseMatrix matrix = ceed.matrix(grid.pattern, ceed.vector(grid.values));
        EntryList list = ceed.entries(grid.length, fixed);
        LinearMap free = (input, output) -> {
            matrix.apply(input, output);
            output.fill(0, list);
        };
        CeedVector x = ceed.vector(grid.length);
        Solver solver = Solver.conjugateGradients(ceed, grid.length, free)
                .preconditioner(cycle)
                .build();
        int iterations = solver.solve(ceed.vector(b), x).iterations();
        double[] answer = x.toArray();
        assertThat(distance(grid.times(answer, fixed), b)).isLessThan(1e-8);
        assertThat(IntStream.of(fixed).filter(entry -> answer[entry] != 0)).isEmpty();
        return iterations;
    }

    private static double[] applied(Ceed ceed, LinearMap map, double[] input) {
        try (CeedVector b = ceed.vector(input);
                CeedVector x = ceed.vector(input.length)) {
            map.apply(b, x);
            return x.toArray();
        }
    }

    private static double complexity(List<Size> levels) {
        return levels.stream().mapToDouble(Size::values).sum()
                / levels.getFirst().values();
    }

    @BackendTest
    @Tag("extended")
    void iterationsHardlyGrowWithTenTimesTheUnknowns(Ceed ceed, Platform platform) {
        onlyWhereFast(platform);
        GridMatrix small = warped(14, 1);
        GridMatrix large = warped(32, 1);
        AlgebraicMultigrid cycle = clamped(ceed, large).build(ceed.vector(large.values));
        assertThat(complexity(cycle.levels())).isLessThan(1.3);
        assertThat(iterations(ceed, large, large.face(0), cycle))
                .isLessThanOrEqualTo(10)
                .isLessThanOrEqualTo((int) (1.3 * iterations(ceed, small, clamped(ceed, small))));
    }

    @BackendTest
    @Tag("extended")
    void stretchedCellsAndJumpsInTheMaterialCostFewMoreIterations(Ceed ceed, Platform platform) {
        onlyWhereFast(platform);
        for (GridMatrix grid : List.of(
                new GridMatrix(15, 1, p -> new double[] {p[0], p[1], p[2] / 20}, _ -> 1),
                new GridMatrix(15, 1, p -> new double[] {p[0], p[1], p[2] * 20}, _ -> 1),
                new GridMatrix(15, 1, GridMatrix::warp, AlgebraicMultigridTest::inclusions))) {
            AlgebraicMultigrid cycle = clamped(ceed, grid).build(ceed.vector(grid.values));
            assertThat(complexity(cycle.levels())).isLessThan(2);
            assertThat(iterations(ceed, grid, grid.face(0), cycle)).isLessThanOrEqualTo(15);
        }
    }

    private static double inclusions(double[] point) {
        return Arrays.stream(point).allMatch(x -> (int) (5 * x) % 2 == 1) ? 1e5 : 1;
    }

    @BackendTest
    void rigidBodyModesSpeedElasticityUpWhereverTheBodyLies(Ceed ceed, Platform platform) {
        onlyWhereFast(platform);
        GridMatrix grid = warped(9, 3);
        double[] far =
                Arrays.stream(grid.coordinates).map(x -> 1e-6 * (x + 1e5)).toArray();
        int rigid = iterations(ceed, grid, clamped(ceed, grid).rigidBodyModes(3, far));
        assertThat(rigid).isLessThanOrEqualTo(12);
        assertThat(iterations(ceed, grid, clamped(ceed, grid).blockSize(3))).isGreaterThan(rigid + 3);
    }

    @BackendTest
    void theCycleIsSymmetricAndPositiveWithSingleComponentsFixed(Ceed ceed) {
        GridMatrix grid = warped(4, 3);
        int[] rollers = IntStream.range(0, 3)
                .flatMap(d -> IntStream.of(grid.face(d)).filter(entry -> entry % 3 == d))
                .toArray();
        AlgebraicMultigrid cycle = AlgebraicMultigrid.builder(ceed, grid.pattern)
                .rigidBodyModes(3, grid.coordinates)
                .fixed(rollers)
                .threshold(0.8)
                .coarsestSize(20)
                .build(ceed.vector(grid.values));
        assertThat(cycle.levels()).hasSizeGreaterThan(2);
        double[] u = random.doubles(grid.length, -1, 2).toArray();
        double[] v = random.doubles(grid.length, -1, 2).toArray();
        CeedVector image = ceed.vector(applied(ceed, cycle, u));
        assertThat(image.dot(ceed.vector(u))).isPositive();
        assertThat(image.dot(ceed.vector(v)))
                .isCloseTo(ceed.vector(applied(ceed, cycle, v)).dot(ceed.vector(u)), withinPercentage(1e-8));
        assertThat(iterations(ceed, grid, rollers, cycle)).isLessThanOrEqualTo(12);
    }

    @BackendTest
    void aGivenNearNullSpaceUndoesAScalingOfTheUnknowns(Ceed ceed, Platform platform) {
        onlyWhereFast(platform);
        GridMatrix grid = warped(9, 1);
        int plain = iterations(ceed, grid, clamped(ceed, grid));
        double[] scales = random.doubles(grid.length, -3, 3).map(Math::exp).toArray();
        for (int row = 0; row < grid.length; row++) {
            for (int k = grid.pattern.rowStarts().get(row);
                    k < grid.pattern.rowStarts().get(row + 1);
                    k++) {
                grid.values[k] /= scales[row] * scales[grid.pattern.columns().get(k)];
            }
        }
        assertThat(iterations(ceed, grid, clamped(ceed, grid).nearNullSpace(List.of(scales))))
                .isLessThanOrEqualTo(plain + 1);
        assertThat(iterations(ceed, grid, clamped(ceed, grid))).isGreaterThan(plain + 1);
    }

    @BackendTest
    void anUpdateServesOtherValuesInTheSameMemoryAndCanBeUndone(Ceed ceed) {
        GridMatrix first = warped(6, 1);
        GridMatrix second = new GridMatrix(6, 1, GridMatrix::warp, p -> 1e-20 * (1 + 3 * p[1]));
        AlgebraicMultigrid cycle = clamped(ceed, first).coarsestSize(5).build(ceed.vector(first.values));
        double[] b = random.doubles(first.length, -1, 2).toArray();
        double[] before = applied(ceed, cycle, b);
        CeedVector values = ceed.vector(second.values);
        Usage usage = ceed.usage();
        cycle.update(values);
        assertThat(ceed.usage()).isEqualTo(usage);
        assertThat(iterations(ceed, second, second.face(0), cycle)).isLessThanOrEqualTo(8);
        cycle.update(ceed.vector(first.values));
        assertThat(applied(ceed, cycle, b)).isEqualTo(before);
    }

    @BackendTest
    void aSmallMatrixIsInvertedAndAnEmptyOrUncoupledOneNeedsNoCoarseLevel(Ceed ceed) {
        HostMatrix small = HostMatrix.random(random, 40, 0.5);
        double[] b = random.doubles(40, -1, 2).toArray();
        AlgebraicMultigrid.Builder options = AlgebraicMultigrid.builder(ceed, small.pattern());
        CeedVector values = ceed.vector(small.values());
        assertThat(distance(applied(ceed, options.build(values), b), small.solve(b)))
                .isLessThan(1e-12);
        options.fixed(IntStream.range(0, 40).toArray());
        assertThat(applied(ceed, options.build(values), b)).containsOnly(0);
        assertThat(applied(ceed, options.coarsestSize(1).build(values), b)).containsOnly(new double[] {0}, within(0.0));

        HostMatrix diagonal = HostMatrix.diagonal(random.doubles(40, 1, 9).toArray());
        AlgebraicMultigrid smoother = AlgebraicMultigrid.builder(ceed, diagonal.pattern())
                .coarsestSize(10)
                .build(ceed.vector(diagonal.values()));
        assertThat(smoother.levels()).containsExactly(new Size(40, 40));
        assertThat(distance(applied(ceed, smoother, b), diagonal.solve(b))).isLessThan(0.5);

        AlgebraicMultigrid empty = AlgebraicMultigrid.builder(
                        ceed, HostMatrix.diagonal().pattern())
                .build(ceed.vector(new double[0]));
        assertThat(applied(ceed, empty, new double[0])).isEmpty();
    }

    @BackendTest
    void aSingularSystemThatHasASolutionIsSolved(Ceed ceed) {
        GridMatrix grid = warped(6, 1);
        for (int coarsest : new int[] {1, 5, 300}) {
            AlgebraicMultigrid cycle = AlgebraicMultigrid.builder(ceed, grid.pattern)
                    .coarsestSize(coarsest)
                    .build(ceed.vector(grid.values));
            assertThat(iterations(ceed, grid, new int[0], cycle)).isLessThanOrEqualTo(10);
        }
    }

    @BackendTest
    void aBadMatrixIsNamedAndLeavesNothingBehind(Ceed ceed) {
        GridMatrix grid = warped(5, 1);
        AlgebraicMultigrid.Builder options = clamped(ceed, grid).coarsestSize(20);
        CeedVector good = ceed.vector(grid.values);
        CeedVector negative = ceed.vector(grid.values);
        negative.scale(-1);
        grid.values[grid.values.length - 2] = Double.NaN;
        CeedVector broken = ceed.vector(grid.values);
        double[] b = random.doubles(grid.length).toArray();
        Usage before = ceed.usage();
        assertThatThrownBy(() -> options.build(negative)).hasMessageContaining("not positive definite");
        assertThatThrownBy(() -> options.build(broken)).hasMessageContaining("NaN");
        AlgebraicMultigrid cycle;
        try (Arena arena = Arena.ofConfined()) {
            cycle = options.build(good, arena);
            double[] answer = applied(ceed, cycle, b);
            assertThatThrownBy(() -> cycle.update(broken)).isInstanceOf(ConvergenceException.class);
            assertThat(applied(ceed, cycle, b)).isEqualTo(answer);
            assertThatThrownBy(() -> cycle.update(negative)).isInstanceOf(ConvergenceException.class);
            assertThatIllegalStateException().isThrownBy(() -> applied(ceed, cycle, b));
            cycle.update(good);
            assertThat(applied(ceed, cycle, b)).isEqualTo(answer);
        }
        options.build(good).close();
        assertThat(ceed.usage()).isEqualTo(before);
        assertThatIllegalStateException().isThrownBy(() -> cycle.update(good)).withMessage(cycle + " is closed");
    }

    @BackendTest
    void optionsThatDoNotFitTheMatrixAreRefused(Ceed ceed) {
        AlgebraicMultigrid.Builder options =
                AlgebraicMultigrid.builder(ceed, HostMatrix.diagonal(1, 2, 3).pattern());
        for (Runnable call : List.<Runnable>of(
                () -> AlgebraicMultigrid.builder(ceed, new HostMatrix(2, 3).pattern()),
                () -> options.blockSize(2),
                () -> options.fixed(new int[] {3}),
                () -> options.nearNullSpace(List.of()),
                () -> options.nearNullSpace(List.of(new double[] {1, Double.NaN, 1})),
                () -> options.rigidBodyModes(3, new double[6]),
                () -> options.threshold(1),
                () -> options.smootherDegree(0),
                () -> options.coarsestSize(0),
                () -> options.build(ceed.vector(new double[4])))) {
            assertThatIllegalArgumentException().isThrownBy(call::run);
        }
    }
}
