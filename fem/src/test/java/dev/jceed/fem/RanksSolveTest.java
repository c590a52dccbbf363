package dev.jceed.fem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.fem.LinearProblem.Preconditioner;
import dev.jceed.internal.fem.ranks.Collectives;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Solves on several ranks give the answers of one, in at most two more iterations. */
class RanksSolveTest {
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Answer(long iterations, double[] values) {}

    private static void assertAsOnOneRank(double tolerance, ThreadRanks.Program<Answer> program, int... counts) {
        Answer one = ThreadRanks.run(1, program).getFirst();
        double size = Arrays.stream(one.values).map(Math::abs).max().orElseThrow();
        for (int count : counts) {
            List<Answer> answers = ThreadRanks.run(count, program);

            assertThat(answers.getFirst().values)
                    .as("%d ranks", count)
                    .containsExactly(one.values, within(tolerance * size));
            assertThat(answers.getFirst().iterations)
                    .as("iterations on %d ranks", count)
                    .isLessThanOrEqualTo(one.iterations + 2);
            assertThat(answers).allSatisfy(answer -> assertThat(answer.values).isEqualTo(answers.getFirst().values));
        }
    }

    private static Answer poisson(Mesh mesh, int degree, Preconditioner preconditioner, Ceed ceed) {
        Solution solution = Poisson.on(mesh, degree)
                .coefficient("soft", 0.02)
                .source((x, y, z) -> Math.sin(4 * x) + y - 2 * z)
                .fix("xmin", (_, y, z) -> y * y + z)
                .flux("patch", (x, _, _) -> 1 + x)
                .problem()
                .preconditioner(preconditioner)
                .tolerance(1e-10)
                .solve(ceed);
        Field u = solution.field();
        return new Answer(solution.convergence().iterations(), new double[] {
            u.integral(),
            u.min(),
            u.max(),
            u.l2Error((x, y, z) -> x - y + 2 * z),
            u.at(Arrays.copyOf(new double[] {0.71, 0.33, 0.52}, mesh.dimension()))[0]
        });
    }

    @ParameterizedTest
    @CsvSource({
        "HEXAHEDRON, 1, 24",
        "HEXAHEDRON, 4, 8",
        "TETRAHEDRON, 2, 14",
        "QUADRILATERAL, 1, 200",
        "TRIANGLE, 3, 60"
    })
    @Tag("slow")
    void poissonWithMultigrid(CellShape shape, int degree, int side) {
        assertAsOnOneRank(
                1e-7,
                (ranks, ceed) -> poisson(
                        RanksMeshTest.warped(ranks, shape, side + 3, side, side - 1),
                        degree,
                        Preconditioner.MULTIGRID,
                        ceed),
                3,
                8);
    }

    @Test
    void poissonWithJacobi() {
        assertAsOnOneRank(
                1e-7,
                (ranks, ceed) -> poisson(
                        RanksMeshTest.warped(ranks, CellShape.HEXAHEDRON, 5, 4, 3), 2, Preconditioner.JACOBI, ceed),
                3);
    }

    @Test
    @Tag("extended")
    void stretchedCellsWhoseStrongDirectionIsCut() {
        assertAsOnOneRank(
                1e-7,
                (ranks, ceed) -> poisson(
                        RanksMeshTest.warped(ranks, CellShape.QUADRILATERAL, 20, 400),
                        1,
                        Preconditioner.MULTIGRID,
                        ceed),
                2,
                4);
    }

    @Test
    void aRankWithNoCellsTakesPart() {
        assertAsOnOneRank(
                1e-7,
                (ranks, ceed) -> poisson(
                        RanksMeshTest.warped(ranks, CellShape.HEXAHEDRON, 3, 1, 1), 3, Preconditioner.MULTIGRID, ceed),
                5);
    }

    @Test
    void aPolynomialIsFoundExactlyByAnUnsymmetricSolve() {
        List<Double> errors = ThreadRanks.run(3, (ranks, ceed) -> {
            Space space = Space.scalar(Mesh.box(ranks, CellShape.TRIANGLE, 5, 4), 2);
            SpatialFunction exact = (x, y, _) -> x * x + 3 * x * y - y;
            Form matrix = Form.on(space).cells(p -> {
                p.timesTestGradient(0, p.gradient(0));
                p.timesTestGradient(1, p.gradient(1));
                p.timesTest(2 * p.gradient(0));
            });
            Form load = Form.on(space)
                    .coefficient("f", (x, y, _) -> -2 + 4 * x + 6 * y)
                    .cells(p -> p.timesTest(p.value("f")));
            return LinearProblem.of(matrix, load, Dirichlet.on(space).withFixed("boundary", exact))
                    .unsymmetric()
                    .tolerance(1e-12)
                    .solve(ceed)
                    .field()
                    .l2Error(exact);
        });

        assertThat(errors).allSatisfy(error -> assertThat(error).isLessThan(1e-10));
    }

    /** Its groups are a point, facets inside the mesh, and a region. */
    @ParameterizedTest
    @CsvSource({"mixed2-41, 1", "tet10-41, 0"})
    void aMeshFromAFileWithTermsOnItsGroups(String name, int refinements) {
        Mesh whole = Sectors.mesh(name);
        assertAsOnOneRank(
                1e-7,
                (ranks, ceed) -> {
                    Space space = Space.scalar(RanksMeshTest.cut(ranks, whole).refined(refinements), 2);
                    Space linear = space.withDegree(1);
                    CeedVector k = ceed.vector(
                            linear.interpolate((x, y, z) -> 1 + x + 2 * y + z).values());
                    Form matrix = Form.on(space)
                            .field("k", linear, k)
                            .cells(p -> {
                                for (int d = 0; d < p.dimension(); d++) {
                                    p.timesTestGradient(d, p.value("k") * p.gradient(d));
                                }
                            })
                            .cells("first half", p -> p.timesTest(3 * p.value()));
                    Form load = Form.on(space).boundary("seam", p -> p.timesTest(p.x()));
                    Solution solution = LinearProblem.of(
                                    matrix, load, Dirichlet.on(space).withFixed("corner", 2))
                            .tolerance(1e-10)
                            .solve(ceed);
                    Field u = solution.field();
                    return new Answer(
                            solution.convergence().iterations(),
                            new double[] {u.integral(), u.integral("seam"), u.min(), u.max()});
                },
                3);
    }

    static Solid bracket(Collectives ranks, Material material, int degree, int... cells) {
        Mesh mesh = Mesh.box(ranks, CellShape.HEXAHEDRON, cells)
                .withRegion("stiff", x -> x[0] < 0.3)
                .mapped(x -> new double[] {3 * x[0], 1.25 * x[1], 0.75 * x[2]});
        return Solid.on(mesh, degree, material)
                .material("stiff", Material.linear(11, 0.25))
                .clamp("xmin")
                .fixComponent("xmax", 1, 0.05)
                .traction("xmax", 0.03, 0, -0.005)
                .pressure("zmax", 0.002)
                .gravity(0, 0.001, -0.002)
                .bodyForce(0.001, 0, 0.0005)
                .probe("tip", 3, 0.5, 0.25);
    }

    static double[] readings(Deformation end) {
        return Stream.of(
                        new double[] {
                            end.strainEnergy(),
                            end.kineticEnergy(),
                            end.maxDisplacement(),
                            end.vonMises().max(),
                            end.vonMises().integral()
                        },
                        end.reaction("xmin"),
                        end.reaction("xmax"),
                        end.displacement().at(2.2, 0.3, 0.6),
                        end.velocity().at(1.4, 1, 0.1))
                .flatMapToDouble(Arrays::stream)
                .toArray();
    }

    private static Answer run(Analysis analysis, Ceed ceed) {
        try (Simulation run = analysis.start(ceed)) {
            double[] values = readings(Specimens.finish(run));
            return new Answer(Math.ceilDiv(run.linearIterations(), run.iterations()) + run.iterations(), values);
        }
    }

    @Test
    @Tag("slow")
    void aLinearSolidWithSeveralAlgebraicLevels() {
        assertAsOnOneRank(
                1e-6,
                (ranks, ceed) ->
                        run(bracket(ranks, Specimens.LINEAR, 1, 48, 20, 12).quasistatic(1), ceed),
                3,
                8);
    }

    @Test
    @Tag("extended")
    void aFiniteStrainSolid() {
        assertAsOnOneRank(
                1e-6,
                (ranks, ceed) ->
                        run(bracket(ranks, Specimens.NEO_HOOKEAN, 2, 6, 3, 2).quasistatic(2), ceed),
                3);
    }

    @Test
    @Tag("extended")
    void aMotionWithARankThatHasNoCells() {
        assertAsOnOneRank(
                1e-8,
                (ranks, ceed) -> run(Specimens.swing(bracket(ranks, Specimens.NEO_HOOKEAN, 2, 3, 1, 1), 3), ceed),
                4);
    }

    @Test
    @Tag("extended")
    void theFrequenciesOfAFreeBody() {
        ThreadRanks.Program<double[]> program = (ranks, ceed) -> Solid.on(
                        Mesh.box(ranks, CellShape.HEXAHEDRON, 4, 3, 2)
                                .mapped(x -> new double[] {3 * x[0], 1.25 * x[1], x[2]}),
                        2,
                        Specimens.LINEAR)
                .modes(ceed, 9)
                .frequencies();
        double[] one = ThreadRanks.run(1, program).getFirst();

        assertThat(ThreadRanks.run(3, program))
                .allSatisfy(found -> assertThat(found).containsExactly(one, within(1e-5 * one[8])));
    }

    record Limit(double strain) {}

    @Test
    void aMaterialThatFailsOnOneRankCutsTheStepOnAll() {
        Material brittle = Material.smallStrain(new Limit(0.01), (limit, strain) -> {
            if (strain.get(0, 0) > limit.strain()) {
                throw new IllegalStateException("it cracks");
            }
            return strain;
        });

        List<String> messages = ThreadRanks.run(3, (ranks, ceed) -> {
            Mesh mesh = Mesh.box(ranks, CellShape.HEXAHEDRON, 6, 1, 1).withRegion("end", x -> x[0] > 0.8);
            Analysis pull = Solid.on(mesh, 1, Specimens.LINEAR)
                    .material("end", brittle)
                    .clamp("xmin")
                    .traction("xmax", 0.05, 0, 0)
                    .quasistatic(1)
                    .maxCuts(3);
            return catchThrowableOfType(ConvergenceException.class, () -> pull.solve(ceed))
                    .getMessage();
        });

        assertThat(messages).containsOnly(messages.getFirst());
        assertThat(messages.getFirst()).contains("1/8", "the material fails");
    }

    @Test
    void aSolverThatWasGivenALengthRefusesAMatrixOnSeveralRanks() {
        ThreadRanks.run(2, (ranks, ceed) -> {
            Space space = Space.scalar(Mesh.box(ranks, CellShape.QUADRILATERAL, 4, 3), 1);
            FormOperator mass =
                    Form.on(space).cells(p -> p.timesTest(p.value())).build(ceed);
            CeedVector b =
                    ceed.vector(space.interpolate((x, y, _) -> 1 + x + 2 * y).values());
            Solver solver =
                    Solver.conjugateGradients(ceed, space.length(), mass).build();

            assertThatIllegalStateException()
                    .isThrownBy(() -> solver.solve(b, ceed.vector(space.length())))
                    .withMessageContainingAll("2 ranks", "distribution()");
            return true;
        });
    }
}
