package dev.jceed.fem;

import static dev.jceed.fem.SpatialFunction.constant;
import static dev.jceed.fem.Specimens.LINEAR;
import static dev.jceed.fem.Specimens.NEO_HOOKEAN;
import static dev.jceed.fem.Specimens.bar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.jceed.Ceed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Equilibria and modes. */
class SolidTest {
    record Limit(double modulus, double strain) {}

    private static final Ceed CEED = Ceed.open("/cpu/self");

    /** Component c of the manufactured displacement is 0.1 sin(WAVES[c] . x + c). */
    private static final double[][] WAVES = {{1.5, 0.7, -1.1}, {-0.9, 1.8, 0.6}, {0.8, -1.2, 1.4}};

    @AfterAll
    static void close() {
        CEED.close();
    }

    @Test
    void fixTakesPlainNumbers() {
        Solid body =
                Solid.on(Mesh.box(CellShape.HEXAHEDRON, 1, 1, 1), 1, LINEAR).fix("xmin", 0.03, -0.01, 0.02);
        Field moved = body.solve(CEED).displacement();

        assertThat(Warnings.during(() -> body.solve(CEED))).isEmpty();
        assertThat(moved.at(1, 0.3, 0.6)).containsExactly(new double[] {0.03, -0.01, 0.02}, within(1e-12));
    }

    @Test
    void aBadIndexIsAnIllegalArgument() {
        Solid solid =
                Solid.on(Mesh.box(CellShape.HEXAHEDRON, 1, 1, 1), 1, LINEAR).clamp("xmin");
        Vibrations modes = solid.modes(CEED, 2);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> modes.shape(2))
                .withMessageContaining("no mode 2 among 2");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> solid.space().cellNodes(-1))
                .withMessageContaining("no cell -1");
        assertThatIllegalArgumentException().isThrownBy(() -> Tensor.identity().get(0, 3));
    }

    private static double phase(int c, double[] x) {
        return WAVES[c][0] * x[0] + WAVES[c][1] * x[1] + WAVES[c][2] * x[2] + c;
    }

    /** By the textbook's formulas, which the materials do not use. */
    private static Tensor manufacturedStress(boolean linear, double... x) {
        Tensor h = Tensor.of((c, d) -> 0.1 * WAVES[c][d] * Math.cos(phase(c, x)));
        Tensor f = h.plusIdentity(1);
        return linear
                ? h.plus(h.transpose()).times(2).plusIdentity(3 * h.trace())
                : f.times(2).plus(f.inverse().transpose().times(3 * Math.log(f.determinant()) - 2));
    }

    private static double manufacturedForce(boolean linear, int c, double x, double y, double z) {
        double step = 1e-5;
        double sum = 0;
        for (int k = 0; k < 6; k++) {
            double[] near = {x, y, z};
            int sign = k < 3 ? 1 : -1;
            near[k % 3] += sign * step;
            sum -= sign * manufacturedStress(linear, near).get(c, k % 3) / (2 * step);
        }
        return sum;
    }

    private static double manufacturedError(boolean linear, Mesh mesh, int degree) {
        SpatialFunction[] u = new SpatialFunction[3];
        SpatialFunction[] force = new SpatialFunction[3];
        SpatialFunction[] traction = new SpatialFunction[3];
        Arrays.setAll(u, c -> (x, y, z) -> 0.1 * Math.sin(phase(c, new double[] {x, y, z})));
        Arrays.setAll(force, c -> (x, y, z) -> manufacturedForce(linear, c, x, y, z));
        Arrays.setAll(
                traction, c -> (x, y, z) -> manufacturedStress(linear, x, y, z).get(c, 2));
        Solid solid = Solid.on(mesh, degree, linear ? LINEAR : NEO_HOOKEAN)
                .bodyForce(force[0], force[1], force[2])
                .traction("zmax", traction[0], traction[1], traction[2]);
        for (String side : List.of("xmin", "xmax", "ymin", "ymax", "zmin")) {
            solid.fix(side, u[0], u[1], u[2]);
        }
        return solid.solve(CEED).displacement().l2Error(u);
    }

    @ParameterizedTest
    @CsvSource({
        "true, HEXAHEDRA, 1, 3",
        "true, HEXAHEDRA, 2, 2",
        "true, TETRAHEDRA, 3, 2",
        "false, HEXAHEDRA, 1, 3",
        "false, HEXAHEDRA, 2, 2",
        "false, TETRAHEDRA, 2, 2"
    })
    @Tag("extended")
    void aManufacturedSolutionConvergesAtOneOrderAboveTheDegree(boolean linear, Grid grid, int degree, int cells) {
        double coarse = manufacturedError(linear, grid.mesh(cells), degree);
        double fine = manufacturedError(linear, grid.mesh(2 * cells), degree);

        assertThat(Math.log(coarse / fine) / Math.log(2)).isCloseTo(degree + 1, within(0.2));
    }

    @Test
    void newtonConvergesQuadratically() {
        List<Double> residuals = new ArrayList<>(List.of(1.0));

        Solid.on(Mesh.box(CellShape.HEXAHEDRON, 2, 2, 2), 2, NEO_HOOKEAN)
                .clamp("xmin")
                .traction("xmax", 2, 0.1, -0.15)
                .quasistatic(1)
                .tolerance(1e-13)
                .monitor((_, _, residual, _) -> residuals.add(residual))
                .solve(CEED);

        assertThat(residuals).hasSizeBetween(5, 7);
        for (int k = 1; k < residuals.size(); k++) {
            assertThat(residuals.get(k)).as("%s", residuals).isLessThan(10 * Math.pow(residuals.get(k - 1), 2) + 1e-13);
        }
    }

    @Test
    void aSlenderCantileverBendsAndVibratesAsBeamTheorySays() {
        double length = 40;
        double young = 2e5;
        double density = 7.8;
        double stiffness = young * 1.5 / 12;
        Solid beam = Solid.on(
                        bar(40, length, 1.5, 1), 2, Material.linear(young, 0.3).withDensity(density))
                .clamp("xmin")
                .traction("xmax", 0, 0, -0.1);

        Deformation bent = beam.solve(CEED);
        Vibrations modes = beam.modes(CEED, 2);

        double tip = bent.displacement().at(length, 0.75, 0.5)[2];
        double first = Math.pow(1.8751040687 / length, 2) * Math.sqrt(stiffness / (density * 1.5)) / (2 * Math.PI);
        assertThat(tip).isCloseTo(-0.15 * Math.pow(length, 3) / (3 * stiffness), withinPercentage(1));
        assertThat(bent.strainEnergy()).isCloseTo(-0.15 * tip / 2, withinPercentage(0.01));
        assertThat(bent.vonMises().at(length / 2, 0.75, 1)[0])
                .isCloseTo(0.15 * 20 * 0.5 * young / stiffness, withinPercentage(1));
        assertThat(modes.frequencies()[0]).isCloseTo(first, withinPercentage(1));
        assertThat(modes.frequencies()[1]).isCloseTo(1.5 * first, withinPercentage(1));
        // A cantilever's mode of unit mass has this amplitude at its tip.
        assertThat(Math.abs(modes.shape(0).at(length, 0.75, 0.5)[2]))
                .isCloseTo(2 / Math.sqrt(density * 1.5 * length), withinPercentage(1));
    }

    @Test
    @Tag("extended")
    void aFreeSquareBarHasSixRigidModesAndThenARepeatedOne() {
        Solid free = Solid.on(bar(30, 30, 1, 1), 2, NEO_HOOKEAN);

        double[] frequencies = free.modes(CEED, 8).frequencies();

        double bending = Math.pow(4.7300407449 / 30, 2) * Math.sqrt(5.2 / 12) / (2 * Math.PI);
        assertThat(frequencies[5]).isLessThan(1e-3 * bending);
        assertThat(frequencies[6]).isCloseTo(bending, withinPercentage(1));
        assertThat(frequencies[7]).isCloseTo(frequencies[6], withinPercentage(1e-5));
    }

    @Test
    void theReactionsOfSupportsThatShareNodesBalanceEveryKindOfLoad() {
        Mesh mesh = bar(4, 4, 1.25, 0.75).withRegion("heavy", x -> x[0] > 3);
        Deformation state = Solid.on(mesh, 2, LINEAR.withDensity(2))
                .material("heavy", Material.linear(9, 0.2).withDensity(5))
                .clamp("xmin")
                .fixComponent("ymin", 1, 0.01)
                .traction("xmax", 0.3, 0.2, -0.1)
                .pressure("zmax", 0.07)
                .gravity(0.01, -0.02, 0.03)
                .solve(CEED);

        double area = 1.25 * 0.75;
        double mass = area * (3 * 2 + 5);
        double[] sum = new double[3];
        Arrays.setAll(sum, c -> -state.reaction("xmin")[c] - state.reaction("ymin")[c]);
        assertThat(sum)
                .containsExactly(
                        new double[] {
                            0.3 * area + 0.01 * mass, 0.2 * area - 0.02 * mass, -0.1 * area - 0.07 * 5 + 0.03 * mass
                        },
                        within(1e-8));
        assertThat(state.reaction("ymin")[0]).isZero();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> state.reaction("xmax"))
                .withMessageContaining("[xmin, ymin]");
    }

    @Test
    void materialsInSeriesStretchEachByItsOwnModulusAndALaterGroupCoversAnEarlier() {
        Mesh mesh = bar(4, 4, 1, 1).withRegion("a", x -> x[0] > 1).withRegion("b", x -> x[0] > 3);

        Deformation state = Solid.on(mesh, 1, Material.linear(2, 0))
                .material("a", Material.linear(5, 0))
                .material("b", Material.linear(7, 0))
                .clamp("xmin")
                .traction("xmax", 0.3, 0, 0)
                .solve(CEED);

        assertThat(state.maxDisplacement()).isCloseTo(0.3 * (1 / 2.0 + 2 / 5.0 + 1 / 7.0), within(1e-9));
        assertThat(state.stress().at(3.3, 0.2, 0.6)).containsExactly(new double[] {0.3, 0, 0, 0, 0, 0}, within(1e-8));
    }

    /** The plate's own forces dwarf the rubber's, until it has moved as a whole. */
    @Test
    @Tag("extended")
    void aSoftBodyUnderAStiffPlateIsSolvedAsWellAsAlone() {
        Mesh mesh = bar(3, 3, 1, 1).withRegion("plate", x -> x[0] > 2);
        Solid solid = Solid.on(mesh, 2, NEO_HOOKEAN)
                .material("plate", Material.linear(5.2e7, 0.3))
                .clamp("xmin");
        SpatialFunction[] move = {constant(0.6), constant(0.4), constant(0)};

        Deformation pulled = solid.fix("xmax", move[0], move[1], move[2]).solve(CEED);
        Deformation alone = solid.fix("plate", move[0], move[1], move[2]).solve(CEED);

        assertThat(pulled.displacement().values())
                .containsExactly(alone.displacement().values(), within(1e-6));
        assertThat(pulled.reaction("xmin")).containsExactly(alone.reaction("xmin"), within(1e-6));
    }

    @Test
    void aLinearRunThatRoundingStopsShortSaysSoOnce() {
        Analysis pull = Solid.on(bar(2, 2, 1, 1), 2, LINEAR)
                .clamp("xmin")
                .traction("xmax", 0.2, 0, 0.05)
                .quasistatic(3);

        assertThat(Warnings.during(() -> pull.solve(CEED))).isEmpty();
        assertThat(Warnings.during(() -> pull.tolerance(1e-20).solve(CEED)))
                .singleElement()
                .asString()
                .contains("as far as rounding allows");
    }

    private static Solid onRollers(Solid solid) {
        return solid.fixComponent("xmin", 0, 0).fixComponent("ymin", 1, 0).fixComponent("zmin", 2, 0);
    }

    @Test
    @Tag("extended")
    void aPressureOnAFiniteStrainBodyActsOnItsDeformedSurface() {
        double stretch = 0.85;
        double pressure = -(2 * (stretch * stretch - 1) + 9 * Math.log(stretch)) / Math.pow(stretch, 3);

        Deformation state = onRollers(Solid.on(Grid.TETRAHEDRA.mesh(2), 2, NEO_HOOKEAN))
                .pressure("xmax", pressure)
                .pressure("ymax", pressure)
                .pressure("zmax", pressure)
                .solve(CEED);

        assertThat(state.displacement().at(1, 0.5, 0.2))
                .containsExactly(new double[] {-0.15, -0.075, -0.03}, within(1e-8));
        assertThat(state.stress().at(0.3, 0.4, 0.5)[1]).isCloseTo(-pressure, within(1e-6));
        assertThat(state.reaction("xmin")[0]).isCloseTo(pressure * stretch * stretch, within(1e-7));
    }

    private static Analysis logging(Analysis analysis, List<String> cuts) {
        return analysis.monitor(new Analysis.Monitor() {
            @Override
            public void iteration(double time, int iteration, double residual, int linearIterations) {}

            @Override
            public void cut(double time, String cause) {
                cuts.add(cause);
            }
        });
    }

    @Test
    @Tag("extended")
    void aStepThatBendsTooFarIsCutAndEndsOnTheElastica() {
        List<String> cuts = new ArrayList<>();
        // With P L^2 / (E I) = 2, the tip of an inextensible beam moves by 0.1606 L and 0.4935 L.
        Solid beam = Solid.on(bar(10, 20, 1, 1), 2, Material.neoHookean(2400, 0))
                .clamp("xmin")
                .traction("xmax", 0, 0, 1);

        double[] tip =
                logging(beam.quasistatic(1), cuts).solve(CEED).displacement().at(20, 0.5, 0.5);

        assertThat(cuts).isNotEmpty();
        assertThat(tip[0]).isCloseTo(-0.1606 * 20, withinPercentage(1));
        assertThat(tip[2]).isCloseTo(0.4935 * 20, withinPercentage(1));
    }

    @Test
    void aStepThatMustInvertACellFailsAndLeavesTheRunWhereItStood() {
        List<String> cuts = new ArrayList<>();
        Solid crushed = Solid.on(bar(1, 1, 1, 1), 1, NEO_HOOKEAN)
                .clamp("xmin")
                .clamp("xmax")
                .fixComponent("xmax", 0, -1.5);
        long before = CEED.usage().bytes();

        try (Simulation run = logging(crushed.quasistatic(2).maxCuts(3), cuts).start(CEED)) {
            Deformation good = run.advance();
            for (int attempt = 0; attempt < 2; attempt++) {
                assertThatThrownBy(run::advance)
                        .isInstanceOf(ConvergenceException.class)
                        .hasMessageContainingAll(
                                "step 2 of 2 failed at load factor 0.625", "cut to 1/8", "a cell inverts");
            }
            assertThat(run.state().step()).isOne();
            assertThat(run.state().displacement().values())
                    .isEqualTo(good.displacement().values());
            assertThat(cuts).hasSize(6);
        }
        assertThat(CEED.usage().bytes()).isEqualTo(before);
    }

    @Test
    void aLawThatThrowsFailsTheStepWithItsOwnWords() {
        Material brittle = Material.smallStrain(new Limit(2, 0.1), (m, strain) -> {
            if (strain.get(0, 0) > m.strain()) {
                throw new IllegalStateException("it snaps");
            }
            return strain.times(m.modulus());
        });
        Analysis pull = Solid.on(bar(2, 1, 1, 1), 1, brittle)
                .clamp("xmin")
                .traction("xmax", 0.3, 0, 0)
                .quasistatic(1)
                .maxCuts(4);

        assertThatThrownBy(() -> pull.solve(CEED))
                .isInstanceOf(ConvergenceException.class)
                .hasMessageContainingAll("load factor 0.625", "it snaps");
    }

    @Test
    void aStepThatFailsKeepsTheFiguresOfItsSolver() {
        Analysis hurried = Solid.on(bar(3, 3, 1, 1), 2, LINEAR)
                .clamp("xmin")
                .traction("xmax", 0.02, 0.01, -0.03)
                .quasistatic(1)
                .maxLinearIterations(2);

        assertThatThrownBy(() -> hurried.solve(CEED)).isInstanceOfSatisfying(ConvergenceException.class, failure -> {
            assertThat(failure.convergence().iterations()).isEqualTo(2);
            assertThat(failure.convergence().residual()).isPositive().isFinite();
        });
    }

    @Test
    void anUnloadedBodyStaysAtRestAndAHeldLoadChangesNothing() {
        Solid solid = Solid.on(bar(2, 2, 1, 1), 2, NEO_HOOKEAN).clamp("xmin");
        assertThat(solid.solve(CEED).maxDisplacement()).isZero();
        solid.traction("xmax", 0.2, 0, 0.05);
        double[] path = {0, 1, 1, 0};

        try (Simulation run = solid.quasistatic(3)
                .loadFactor(t -> path[(int) Math.round(3 * t)])
                .start(CEED)) {
            double loaded = run.advance().maxDisplacement();

            assertThat(run.advance().maxDisplacement()).isCloseTo(loaded, within(1e-8));
            assertThat(run.advance().maxDisplacement()).isLessThan(1e-8 * loaded);
        }
    }

    private static void assertFree(Solid solid, String words) {
        assertThatIllegalArgumentException().isThrownBy(() -> solid.solve(CEED)).withMessageContaining(words);
    }

    @Test
    void aStaticBodyThatIsFreeToMoveIsRefusedWithTheMotion() {
        Mesh mesh = bar(2, 2, 1, 1).mapped(x -> new double[] {x[0] + 1e3, x[1], x[2] - 7});

        assertFree(Solid.on(mesh, 2, LINEAR), "nothing on it is fixed");
        assertFree(
                Solid.on(mesh, 2, LINEAR).fixComponent("xmin", 0, 0).fixComponent("zmin", 2, 0),
                "free to slide along y");
        assertFree(
                Solid.on(mesh, 2, LINEAR)
                        .fixComponent("xmin", 0, 0)
                        .fixComponent("zmin", 1, 0)
                        .fixComponent("ymin", 2, 0),
                "free to turn about an axis along x");
    }

    @Test
    void aLoosePartOfTheMeshIsRefusedToo() {
        double[] corners = new double[24];
        IntStream.range(0, 24).forEach(k -> corners[k] = (k / 3 % 4 == k % 3 + 1 ? 1 : 0) + (k >= 12 ? 5 : 0));
        Mesh two = Mesh.builder(3, corners)
                .cells(CellShape.TETRAHEDRON, 0, 1, 2, 3, 4, 5, 6, 7)
                .build()
                .withBoundary("base", x -> x[2] == 0);

        assertFree(Solid.on(two, 1, LINEAR).clamp("base"), "2 disconnected parts, that with the point [5.0, 5.0, 5.0]");
    }

    @Test
    void whatCannotBePosedIsRefusedAtOnce() {
        Solid solid = Solid.on(bar(2, 2, 1, 1), 1, LINEAR).clamp("xmin");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Solid.on(Mesh.box(CellShape.TRIANGLE, 1, 1), 1, LINEAR))
                .withMessageContaining("3D");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> solid.traction("top", 0, 0, 1))
                .withMessageContaining("zmax");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> solid.probe("far", 3, 0, 0))
                .withMessageContaining("outside");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> solid.quasistatic(0))
                .withMessageContaining("steps");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> solid.dynamic(0, 1))
                .withMessageContaining("duration");
        assertThatThrownBy(() -> solid.quasistatic(1).damping(1)).hasMessageContaining("only a dynamic analysis");
    }
}
