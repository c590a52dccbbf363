package dev.jceed.fem;

import static dev.jceed.fem.HostMatrix.distance;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The smoother against its polynomial, and the cycle against its definition. */
@OneTier
class MultigridTest {
    private final Random random = new Random(8);

    /** Chebyshev's polynomial of the first kind, in closed form. */
    private static double chebyshev(int degree, double x) {
        return x > 1 ? Math.cosh(degree * Math.log(x + Math.sqrt(x * x - 1))) : Math.cos(degree * Math.acos(x));
    }

    @BackendTest
    void theSmootherMultipliesEachEigenvectorOfTheErrorByItsPolynomial(Ceed ceed) {
        int size = 200;
        double[] eigenvalues = random.doubles(size, 0.01, 7).toArray();
        double[] weights = random.doubles(size, 1, 3).toArray();
        HostMatrix matrix = HostMatrix.diagonal(IntStream.range(0, size)
                .mapToDouble(i -> eigenvalues[i] * weights[i])
                .toArray());
        double[] exact = random.doubles(size, 1, 2).toArray();
        double[] guess = random.doubles(size, -2, -1).toArray();
        CeedVector b = ceed.vector(matrix.times(exact));
        Jacobi jacobi = Jacobi.of(ceed, ceed.vector(weights));
        double largest = Arrays.stream(eigenvalues).max().orElseThrow();
        HostMatrix unfused =
                HostMatrix.diagonal(Arrays.stream(weights).map(w -> 1 / w).toArray());
        for (LinearMap inner : List.of(jacobi, unfused.on(ceed))) {
            for (int degree : new int[] {1, 2, 5}) {
                Chebyshev smoother = Chebyshev.builder(ceed, size, matrix.on(ceed), inner)
                        .degree(degree)
                        .dampFrom(0.2)
                        .build();
                double estimate = smoother.largestEigenvalue();
                assertThat(estimate).isBetween(0.98 * largest, largest * (1 + 1e-12));
                CeedVector poisoned = ceed.vector(size);
                poisoned.fill(Double.NaN);
                smoother.improve(b, poisoned);

                CeedVector improved = ceed.vector(guess);
                smoother.improve(b, improved);
                smoother.apply(b, poisoned);
                double[] fromGuess = improved.toArray();
                double[] fromZero = poisoned.toArray();
                for (int i = 0; i < size; i++) {
                    double factor = chebyshev(degree, (0.65 - eigenvalues[i] / estimate) / 0.45)
                            / chebyshev(degree, 0.65 / 0.45);
                    assertThat(exact[i] - fromZero[i]).isCloseTo(factor * exact[i], within(1e-12));
                    assertThat(exact[i] - fromGuess[i]).isCloseTo(factor * (exact[i] - guess[i]), within(1e-12));
                }
            }
        }
    }

    @BackendTest
    void theEstimateIsExactForFewEigenvaluesFollowsAnUpdateAndSeesAnIndefiniteMatrix(Ceed ceed) {
        HostMatrix pattern = HostMatrix.diagonal(0, 2, 5, 2, 5);
        CeedVector values = ceed.vector(pattern.values());
        Jacobi ones = Jacobi.of(ceed, ceed.vector(new double[] {1, 1, 1, 1, 1}));
        Chebyshev.Builder options = Chebyshev.builder(ceed, 5, ceed.matrix(pattern.pattern(), values)::apply, ones);
        Chebyshev smoother = options.build();
        assertThat(smoother.largestEigenvalue()).isCloseTo(5, withinPercentage(1e-8));
        values.scale(3);
        smoother.update();
        assertThat(smoother.largestEigenvalue()).isCloseTo(15, withinPercentage(1e-8));
        values.fill(-4, 0, 1, 1);
        assertThatThrownBy(smoother::update)
                .isInstanceOf(ConvergenceException.class)
                .hasMessageContaining("the matrix is not positive definite");
        assertThatIllegalArgumentException().isThrownBy(() -> options.dampFrom(1));
    }

    /** Richardson's iteration with a step of 0.01. */
    private record Richardson(LinearMap matrix, CeedVector work) implements Smoother {
        @Override
        public void apply(CeedVector b, CeedVector x) {
            x.scale(0.01, b);
        }

        @Override
        public void improve(CeedVector b, CeedVector x) {
            matrix.apply(x, work);
            x.axpy(0.01, b);
            x.axpy(-0.01, work);
        }
    }

    private record HostLevel(HostMatrix matrix, HostMatrix down, HostMatrix up) {}

    private HostMatrix full(int rows, int columns) {
        HostMatrix matrix = new HostMatrix(rows, columns);
        IntStream.range(0, rows * columns)
                .forEach(k -> matrix.add(k / columns, k % columns, random.nextDouble() - 0.4));
        return matrix;
    }

    private static double[] plus(double[] y, double a, double[] x) {
        return IntStream.range(0, y.length).mapToDouble(i -> y[i] + a * x[i]).toArray();
    }

    private static double[] cycle(List<HostLevel> levels, HostMatrix coarsest, double[] b) {
        if (levels.isEmpty()) {
            return coarsest.times(b);
        }
        HostLevel level = levels.getFirst();
        double[] x = plus(new double[b.length], 0.01, b);
        double[] coarseB = level.down.times(plus(b, -1, level.matrix.times(x)));
        x = plus(x, 1, level.up.times(cycle(levels.subList(1, levels.size()), coarsest, coarseB)));
        return plus(x, 0.01, plus(b, -1, level.matrix.times(x)));
    }

    @BackendTest
    void aCycleSmoothsCorrectsOnceAndSmoothsAgainOnEachLevel(Ceed ceed) {
        List<HostLevel> all = List.of(
                new HostLevel(full(70, 70), full(9, 70), full(70, 9)),
                new HostLevel(full(9, 9), full(4, 9), full(9, 4)));
        HostMatrix coarsest = full(4, 4);
        for (int first = 0; first <= all.size(); first++) {
            List<HostLevel> used = all.subList(first, all.size());
            List<Multigrid.Level> levels = used.stream()
                    .map(level -> new Multigrid.Level(
                            level.matrix.size,
                            level.matrix.on(ceed),
                            new Richardson(level.matrix.on(ceed), ceed.vector(level.matrix.size)),
                            level.down.on(ceed),
                            level.up.on(ceed)))
                    .toList();
            double[] b = random.doubles(used.isEmpty() ? 4 : used.getFirst().matrix.size, -1, 2)
                    .toArray();
            CeedVector x = ceed.vector(b.length);
            Multigrid.of(ceed, levels, 4, coarsest.on(ceed)).apply(ceed.vector(b), x);
            assertThat(distance(x.toArray(), cycle(used, coarsest, b))).isLessThan(1e-13);
        }
    }
}
