package dev.jceed.fem;

import static dev.jceed.fem.Specimens.bar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.jceed.Ceed;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The check that a static finite-strain run makes of each equilibrium. */
class StabilityTest {
    record Modulus(double young) {}

    private static final Ceed CEED = Ceed.open("/cpu/self");
    private static final Material RUBBER = Material.neoHookean(1200, 0);
    private static final double LENGTH = 24;

    /** E I over the area, for bending along z. */
    private static final double BENDING = 1200 / 12.0;

    /** Euler's stress for a cantilever. */
    private static final double EULER = Math.pow(Math.PI / (2 * LENGTH), 2) * BENDING;

    @AfterAll
    static void close() {
        CEED.close();
    }

    private static Solid column(Material material) {
        return Solid.on(bar(10, LENGTH, 1.7, 1), 2, material).clamp("xmin");
    }

    private static InstabilityException loss(Analysis analysis) {
        InstabilityException loss = catchThrowableOfType(InstabilityException.class, () -> analysis.solve(CEED));
        assertThat(loss).as("the loss of stability").isNotNull();
        return loss;
    }

    @Test
    void aStraightColumnFailsAtEulersLoadAndTheRunStaysAtItsLastStableStep() {
        Analysis push = column(RUBBER).traction("xmax", -4 * EULER, 0, 0).quasistatic(5);

        try (Simulation run = push.start(CEED)) {
            run.advance();
            InstabilityException loss = catchThrowableOfType(InstabilityException.class, run::advance);

            assertThat(loss).hasMessageContainingAll("step 2 of 5", "critical load factor is 0.2", "buckles");
            assertThat(loss.loadFactor()).isCloseTo(0.25, withinPercentage(0.5));
            assertThat(run.state().step()).isOne();
        }
    }

    @Test
    void aColumnJustUnderEulersLoadIsStableAndOneJustOverItIsNot() {
        assertThat(column(RUBBER)
                        .traction("xmax", -0.99 * EULER, 0, 0)
                        .solve(CEED)
                        .maxDisplacement())
                .isCloseTo(0.99 * EULER * LENGTH / 1200, withinPercentage(0.1));
        assertThatThrownBy(() -> column(RUBBER)
                        .traction("xmax", -1.01 * EULER, 0, 0)
                        .quasistatic(1)
                        .maxCuts(0)
                        .solve(CEED))
                .isInstanceOf(InstabilityException.class);
    }

    /** The coarsest matrix is then the whole stiffness, and its exact inverse solves any system in one iteration. */
    @Test
    @Tag("slow")
    void anUnstableStateIsFoundWhereThePreconditionerIsExact() {
        Solid coarse = Solid.on(bar(6, 6, 1.3, 1), 1, RUBBER).clamp("xmin").traction("xmax", -100, 0, 0);

        assertThat(loss(coarse.quasistatic(1)).loadFactor())
                .isCloseTo(coarse.buckling(CEED, 1).loadFactors()[0], withinPercentage(3));
    }

    @Test
    @Tag("slow")
    void aFixedDisplacementBucklesAColumnOfAUsersLaw() {
        Material saintVenant = Material.hyperelastic(new Modulus(1200), (m, strain) -> strain.times(m.young()));
        // An end that is held along the axis cannot turn, which makes Euler's load 4 times a cantilever's.
        double shortening = 4 * EULER * LENGTH / 1200;

        assertThat(loss(column(saintVenant)
                                .fixComponent("xmax", 0, -2 * shortening)
                                .quasistatic(1))
                        .loadFactor())
                .isCloseTo(0.5, withinPercentage(1));
    }

    @Test
    @Tag("slow")
    void aWeightFarBeyondGreenhillsStillGivesTheCriticalFactor() {
        double greenhill = 7.8373 * BENDING / Math.pow(LENGTH, 3);

        assertThat(loss(column(RUBBER.withDensity(2))
                                .gravity(-100 * greenhill, 0, 0)
                                .quasistatic(1))
                        .loadFactor())
                .isCloseTo(1 / 200.0, withinPercentage(1));
    }

    @Test
    @Tag("slow")
    void aDeepCantileverFailsNearItsLateralBucklingLoad() {
        Solid beam = Solid.on(bar(12, 20, 0.4, 2), 2, RUBBER).clamp("xmin").traction("xmax", 0, 0, -1.5);

        // Its bending before it buckles raises the load by 1 / sqrt((1 - Iz / Iy) (1 - G J / (E Iy))).
        assertThat(loss(beam.quasistatic(2)).loadFactor())
                .isCloseTo(beam.buckling(CEED, 1).loadFactors()[0] / Math.sqrt(0.96 * 0.93), withinPercentage(3));
    }

    /** At twice Euler's load the elastica's tip has moved 0.797 L to the side. */
    @ParameterizedTest
    @ValueSource(doubles = {1e-3, -1e-5})
    @Tag("slow")
    void aSmallSideLoadLeadsOntoTheStableBuckledPathInOneStep(double side) {
        Deformation bent =
                column(RUBBER).traction("xmax", -2 * EULER, 0, side * EULER).solve(CEED);

        assertThat(bent.displacement().at(LENGTH, 0.85, 0.5)[2])
                .isCloseTo(Math.signum(side) * 0.797 * LENGTH, withinPercentage(1));
    }

    /** The stress E s (1 - s^2) / 2 at the stretch s is at most E / sqrt(27), and there is no equilibrium beyond it. */
    @Test
    void aLimitPointIsACriticalLoadToo() {
        Material saintVenant = Material.hyperelastic(new Modulus(1200), (m, strain) -> strain.times(m.young()));
        Solid block = Solid.on(bar(1, 1, 1.3, 0.8), 1, saintVenant)
                .clamp("xmin")
                .fixComponent("domain", 1, 0)
                .fixComponent("domain", 2, 0)
                .traction("xmax", -300, 0, 0);

        assertThat(loss(block.quasistatic(3)).loadFactor())
                .isCloseTo(1200 / Math.sqrt(27) / 300, withinPercentage(0.1));
    }

    @Test
    @Tag("slow")
    void becksColumnIsStableFarBeyondEulersLoadUntilItFlutters() {
        double beck = 20.05 * BENDING / (LENGTH * LENGTH);

        InstabilityException loss =
                loss(column(RUBBER).pressure("xmax", 1.25 * beck).quasistatic(1).maxCuts(2));

        assertThat(loss).hasMessageContaining("flutter").hasMessageNotContaining("buckles");
        assertThat(loss.loadFactor()).isCloseTo(0.8, withinPercentage(7));
    }

    @Test
    @Tag("slow")
    void aRingUnderPressureFailsAtItsBucklingPressure() {
        assertThat(loss(BucklingTest.ring(RUBBER, 2).quasistatic(1)).loadFactor())
                .isCloseTo(0.5, withinPercentage(3));
    }

    @Test
    @Tag("slow")
    void severalRanksFindTheSameCriticalFactorAndLoadFactors() {
        ThreadRanks.Program<double[]> program = (ranks, ceed) -> {
            Mesh mesh = Mesh.box(ranks, CellShape.HEXAHEDRON, 6, 1, 1)
                    .mapped(x -> new double[] {LENGTH * x[0], 1.7 * x[1], x[2]});
            Solid solid = Solid.on(mesh, 2, RUBBER).clamp("xmin").traction("xmax", -4 * EULER, 0, 0);
            return new double[] {
                catchThrowableOfType(InstabilityException.class, () -> solid.solve(ceed))
                        .loadFactor(),
                solid.buckling(ceed, 1).loadFactors()[0]
            };
        };
        double[] one = ThreadRanks.run(1, program).getFirst();

        for (double[] found : ThreadRanks.run(3, program)) {
            assertThat(found[0]).isCloseTo(one[0], withinPercentage(0.01));
            assertThat(found[1]).isCloseTo(one[1], withinPercentage(1e-4));
        }
    }

    /** The test of stability takes over 10,000 iterations here, where each of Newton's takes about 100. */
    @Test
    @Tag("slow")
    void aStretchedFoilOnVeryFlatCellsIsStable() {
        Mesh mesh =
                Mesh.box(CellShape.HEXAHEDRON, 6, 6, 1).mapped(x -> new double[] {10 * x[0], 10 * x[1], 0.005 * x[2]});
        Solid foil =
                Solid.on(mesh, 2, Material.neoHookean(210e9, 0.3)).clamp("xmin").traction("xmax", 1e6, 0, 0);

        // The clamp stiffens the foil a little beyond a bar.
        assertThat(foil.solve(CEED).displacement().at(10, 5, 0)[0]).isCloseTo(10 * 1e6 / 210e9, withinPercentage(3));
    }

    @Test
    void aStepThatFailsForAnotherReasonDoesNotSpeakOfBuckling() {
        Analysis hurried =
                column(RUBBER).traction("xmax", 0, 0, 5 * EULER).quasistatic(1).maxCuts(0);

        assertThatThrownBy(() -> hurried.solve(CEED))
                .isExactlyInstanceOf(ConvergenceException.class)
                .hasMessageNotContaining("buckl");
    }
}
