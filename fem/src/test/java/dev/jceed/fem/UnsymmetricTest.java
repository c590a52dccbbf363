package dev.jceed.fem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.jceed.Ceed;
import dev.jceed.Usage;
import dev.jceed.fem.Convergence.Outcome;
import dev.jceed.fem.LinearProblem.Preconditioner;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A form or a matrix that is not symmetric gets GMRES, or a refusal that says so. */
class UnsymmetricTest {
    private static final SpatialFunction EXACT = (x, y, _) -> x * y;

    private static final Space SQUARE = Space.scalar(Mesh.box(CellShape.QUADRILATERAL, 12, 11), 2);

    @AutoClose
    private static final Ceed CEED = Ceed.open("/cpu/self");

    private static Form matrix(Space space, double speed) {
        return OffsetTest.laplace(space)
                .coefficient("v", speed)
                .cells(p -> p.timesTest(p.value("v") * (p.gradient(0) + 0.5 * p.gradient(1))));
    }

    private static LinearProblem advection(Space space, double speed) {
        Form load =
                Form.on(space).coefficient("v", speed).cells(p -> p.timesTest(p.value("v") * (p.y() + 0.5 * p.x())));
        return LinearProblem.of(matrix(space, speed), load, Dirichlet.on(space).withFixed("boundary", EXACT));
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-5, 1, 20})
    void anUnsymmetricFormIsFoundAndSolvedByGmresWithMultigrid(double speed) {
        Solution found = advection(SQUARE, speed).solve(CEED);
        Solution told = advection(SQUARE, speed).unsymmetric().solve(CEED);

        assertThat(OffsetTest.error(found.field(), EXACT)).isLessThan(1e-7);
        assertThat(found.convergence()).isEqualTo(told.convergence());
        assertThat(found.convergence().iterations()).isLessThan(20);
    }

    @Test
    void ranksAgreeThatAFormIsUnsymmetric() {
        ThreadRanks.run(3, (ranks, ceed) -> {
            Solution solution = advection(Space.scalar(Mesh.box(ranks, CellShape.QUADRILATERAL, 12, 11), 2), 20)
                    .solve(ceed);
            assertThat(OffsetTest.error(solution.field(), EXACT)).isLessThan(1e-7);
            assertThat(solution.convergence().iterations()).isLessThan(20);
            return solution;
        });
    }

    @Test
    void theDiagonalTakesOverUnderStrongAdvectionAndAHopelessSolveEndsEarlyWithTheCure() {
        List<Integer> told = new ArrayList<>();
        Usage before = CEED.usage();

        Solution solution = advection(SQUARE, 3000)
                .monitor((iteration, _) -> told.add(iteration))
                .solve(CEED);
        ConvergenceException failure = catchThrowableOfType(
                ConvergenceException.class, () -> advection(SQUARE, 1e7).solve(CEED));

        assertThat(OffsetTest.error(solution.field(), EXACT)).isLessThan(1e-6);
        assertThat(told).isSorted().hasSize(solution.convergence().iterations() + 1);
        assertThat(failure).hasMessageContainingAll("not symmetric", "refine the mesh");
        assertThat(failure.convergence().iterations()).isLessThan(4000);
        assertThat(CEED.usage()).isEqualTo(before);
    }

    @Test
    void noPreconditionerStaysNoneInEitherOrderOfCalls() {
        Convergence first = advection(SQUARE, 5)
                .preconditioner(Preconditioner.NONE)
                .unsymmetric()
                .solve(CEED)
                .convergence();
        LinearProblem other = advection(SQUARE, 5).unsymmetric();

        assertThat(other.preconditioner(Preconditioner.NONE).solve(CEED).convergence())
                .isEqualTo(first);
        assertThat(other.preconditioner(Preconditioner.JACOBI).solve(CEED).convergence())
                .isNotEqualTo(first);
    }

    private static void assertNames(Solver.Builder method, double[] b, Outcome outcome) {
        try (Arena arena = Arena.ofConfined()) {
            Solver solver = method.build(arena);
            ConvergenceException failure = catchThrowableOfType(
                    ConvergenceException.class,
                    () -> solver.solve(CEED.vector(b, arena), CEED.vector(b.length, arena)));
            assertThat(failure).hasMessageContainingAll("not symmetric", "Solver.gmres");
            assertThat(failure.convergence().outcome()).isEqualTo(outcome);
            assertThat(failure.convergence().iterations()).isLessThan(400);
        }
    }

    @Test
    void conjugateGradientsNameAnUnsymmetricMatrixOrPreconditionerEarly() {
        Random random = new Random(8);
        double[] b = random.doubles(90, -1, 2).toArray();
        LinearMap symmetric = HostMatrix.random(random, 90, 0).on(CEED);
        LinearMap skewed = HostMatrix.random(random, 90, 2).on(CEED);

        assertNames(Solver.conjugateGradients(CEED, 90, skewed), b, Outcome.UNSYMMETRIC_MATRIX);
        assertNames(
                Solver.conjugateGradients(CEED, 90, symmetric).preconditioner(skewed),
                b,
                Outcome.UNSYMMETRIC_PRECONDITIONER);
    }

    @Test
    void anEigenproblemOfAnUnsymmetricFormIsRefused() {
        try (Arena arena = Arena.ofConfined()) {
            FormOperator skewed = matrix(SQUARE, 0.5).build(CEED, arena);
            FormOperator mass =
                    Form.on(SQUARE).cells(p -> p.timesTest(p.value())).build(CEED, arena);

            assertThatThrownBy(() ->
                            Eigenproblem.of(CEED, SQUARE.length(), skewed, mass).lowest(2, arena))
                    .hasMessageContaining("the stiffness is not symmetric");
            assertThatThrownBy(() ->
                            Eigenproblem.of(CEED, SQUARE.length(), mass, skewed).lowest(2, arena))
                    .hasMessageContaining("the mass is not symmetric");
        }
    }
}
