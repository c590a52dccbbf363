package dev.jceed.fem;

import static dev.jceed.fem.SpatialFunction.constant;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.fem.Convergence.Outcome;
import dev.jceed.fem.LinearProblem.Preconditioner;
import dev.jceed.internal.fem.ranks.Collectives;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A solution is as accurate beside a large offset, a penalty or a stiff region as it is without. */
class OffsetTest {
    private static final double OFFSET = 2e7;

    private static final Space SQUARE = Space.scalar(Mesh.box(CellShape.QUADRILATERAL, 20, 18), 2);

    @AutoClose
    private static final Ceed CEED = Ceed.open("/cpu/self");

    static Form laplace(Space space) {
        int components = space.components();
        return Form.on(space).cells(p -> {
            for (int c = 0; c < components; c++) {
                for (int d = 0; d < p.dimension(); d++) {
                    p.timesTestGradient(c, d, p.gradient(c, d));
                }
            }
        });
    }

    /** The greatest error at a node. */
    static double error(Field field, SpatialFunction... exact) {
        double[] errors = field.values();
        double[] expected = field.space().interpolate(exact).values();
        Arrays.setAll(errors, i -> Math.abs(errors[i] - expected[i]));
        return Arrays.stream(errors).max().orElseThrow();
    }

    private static void assertSolves(LinearProblem problem, SpatialFunction... exact) {
        Solution solution = problem.solve(CEED);
        assertThat(error(solution.field(), exact)).isLessThan(2e-6);
        assertThat(solution.convergence().outcome()).isEqualTo(Outcome.CONVERGED);
    }

    @ParameterizedTest
    @EnumSource
    void anOffsetOfTheFixedValuesChangesNeitherTheAnswerNorTheIterations(Preconditioner choice) {
        List<Solution> solutions = Arrays.stream(new double[] {0, 300, OFFSET})
                .mapToObj(offset -> Poisson.on(SQUARE.mesh(), 2)
                        .source((x, y, _) -> x - 2 * y)
                        .fix("xmin", offset)
                        .fix("ymax", offset + 1)
                        .problem()
                        .preconditioner(choice)
                        .solve(CEED))
                .toList();

        assertThat(solutions)
                .extracting(Solution::convergence)
                .containsOnly(solutions.getFirst().convergence());
        assertThat(Arrays.stream(solutions.getLast().field().values())
                        .map(value -> value - OFFSET)
                        .toArray())
                .containsExactly(solutions.getFirst().field().values(), within(1e-8));
    }

    /** Its solution is the ambient value plus x y. */
    private static LinearProblem robin(Space space, double coefficient, double ambient) {
        Form matrix = laplace(space)
                .coefficient("h", coefficient)
                .boundary("boundary", p -> p.timesTest(p.value("h") * p.value()));
        Form load = Form.on(space)
                .coefficient("g", (x, y, _) -> coefficient * (ambient + x * y))
                .boundary("boundary", p -> p.timesTest(p.value("g") + p.y() * p.normal(0) + p.x() * p.normal(1)));
        return LinearProblem.of(matrix, load, Dirichlet.on(space));
    }

    @ParameterizedTest
    @CsvSource({"1, 2e7, MULTIGRID", "1, 2e7, JACOBI", "1e8, 300, MULTIGRID", "1e30, 0, MULTIGRID", "1e30, 2e7, JACOBI"
    })
    void aRobinConditionMayHaveALargeAmbientValueOrBeAPenalty(double h, double ambient, Preconditioner choice) {
        assertSolves(robin(SQUARE, h, ambient).preconditioner(choice), (x, y, _) -> ambient + x * y);
    }

    @Test
    void aReactionMayBalanceALargeSourceBesideAComponentThatVariesWidely() {
        Space space = SQUARE.withComponents(2);
        SpatialFunction level = (x, y, _) -> OFFSET + x * y;
        Form matrix = laplace(space).cells(p -> p.timesTest(0, 3 * p.value(0)));
        Form load = Form.on(space).cells(p -> p.timesTest(0, 3 * (OFFSET + p.x() * p.y())));
        Dirichlet fixed = Dirichlet.on(space).withFixed("boundary", level, (x, y, _) -> 1e9 * (x - y));

        Field u = LinearProblem.of(matrix, load, fixed).solve(CEED).field();

        assertThat(error(u.component(0), level)).isLessThan(2e-6);
    }

    @Test
    void separatePartsMayHaveDifferentOffsets() {
        Mesh apart = Mesh.builder(2, 0, 0, 1, 0, 0, 1, 5, 0, 6, 0, 5, 1)
                .cells(CellShape.TRIANGLE, 0, 1, 2, 3, 4, 5)
                .build()
                .refined(5);
        SpatialFunction exact = (x, y, _) -> (x < 3 ? -OFFSET : 3 * OFFSET) + x * y;

        assertSolves(Poisson.on(apart, 2).fix("boundary", exact).problem(), exact);
        assertSolves(
                LinearProblem.of(
                        laplace(Space.scalar(apart, 2)).cells(p -> p.timesTest(p.value())),
                        Form.on(Space.scalar(apart, 2)).coefficient("f", exact).cells(p -> p.timesTest(p.value("f"))),
                        Dirichlet.on(Space.scalar(apart, 2)).withFixed("boundary", exact)),
                exact);
    }

    @ParameterizedTest
    @CsvSource({"1e9, JACOBI", "1e12, JACOBI", "1e12, MULTIGRID"})
    void aStiffInclusionBehindAStiffLayerFindsItsLevel(double jump, Preconditioner choice) {
        LinearProblem layers = Poisson.on(Mesh.box(CellShape.QUADRILATERAL, 32, 32), 2)
                .coefficient((x, _, _) -> x % 0.5 < 0.25 ? jump : 1)
                .fix("xmin", 1)
                .fix("xmax", 0)
                .problem();

        assertSolves(
                layers.preconditioner(choice),
                (x, _, _) -> 1 - 2 * (Math.clamp(x - 0.25, 0, 0.25) + Math.max(x - 0.75, 0)));
    }

    @Test
    void ranksAgreeOnAnOffset() {
        List<Double> errors = ThreadRanks.run(3, (ranks, ceed) -> {
            Mesh mesh = Mesh.box(ranks, CellShape.QUADRILATERAL, 20, 18);
            SpatialFunction exact = (x, y, _) -> OFFSET + x * y;
            return Math.max(
                    error(robin(Space.scalar(mesh, 2), 1, OFFSET).solve(ceed).field(), exact),
                    error(Poisson.on(mesh, 2).fix("boundary", exact).solve(ceed).field(), exact));
        });

        assertThat(errors).allSatisfy(error -> assertThat(error).isLessThan(2e-6));
    }

    /** A bar that is stretched and sheared between two supports, which share a translation. */
    private static Deformation translatedBar(Collectives ranks, Ceed ceed, Material material, double shift) {
        Mesh bar =
                Mesh.box(ranks, CellShape.HEXAHEDRON, 4, 1, 1).mapped(x -> new double[] {3 * x[0], x[1], 0.8 * x[2]});
        return Solid.on(bar, 2, material)
                .fix("xmin", constant(shift), constant(-2 * shift), constant(0))
                .fix("xmax", constant(shift + 0.125), constant(-2 * shift + 0.0625), constant(0))
                .quasistatic(2)
                .solve(ceed);
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 1", "false, 2"})
    @Tag("extended")
    void aTranslationThatAllSupportsShareChangesNoStrain(boolean linear, int count) {
        Material material = linear ? Specimens.LINEAR : Specimens.NEO_HOOKEAN;
        Deformation expected = translatedBar(Collectives.ALONE, CEED, material, 0);

        for (double[] found : ThreadRanks.run(count, (ranks, ceed) -> {
            Deformation moved = translatedBar(ranks, ceed, material, OFFSET);
            return new double[] {
                moved.reaction("xmax")[0],
                moved.strainEnergy(),
                moved.displacement().at(1, 0.3, 0.2)[0] - OFFSET
            };
        })) {
            assertThat(found)
                    .containsExactly(
                            new double[] {
                                expected.reaction("xmax")[0],
                                expected.strainEnergy(),
                                expected.displacement().at(1, 0.3, 0.2)[0]
                            },
                            within(1e-6));
        }
    }

    @Test
    void aGuessThatHasOnlyTheOffsetIsImproved() {
        Random random = new Random(3);
        HostMatrix matrix = HostMatrix.random(random, 150, 0);
        double[] exact = random.doubles(150, 10 * OFFSET, 10 * OFFSET + 1).toArray();
        CeedVector b = CEED.vector(matrix.times(exact));
        CeedVector x = CEED.vector(150);

        for (Solver.Builder method : List.of(
                Solver.conjugateGradients(CEED, 150, matrix.on(CEED)), Solver.gmres(CEED, 150, matrix.on(CEED)))) {
            x.fill(10 * OFFSET);
            assertThat(method.build().improve(b, x).outcome()).isEqualTo(Outcome.CONVERGED);
            assertThat(x.toArray()).containsExactly(exact, within(1e-5));
        }
    }
}
