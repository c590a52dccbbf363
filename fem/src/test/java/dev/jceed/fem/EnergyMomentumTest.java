package dev.jceed.fem;

import static dev.jceed.fem.SpatialFunction.constant;
import static dev.jceed.fem.Specimens.LINEAR;
import static dev.jceed.fem.Specimens.NEO_HOOKEAN;
import static dev.jceed.fem.Specimens.bar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The energy and the momenta of nonlinear bodies in motion, and the check of the balance of energy and work. */
class EnergyMomentumTest {
    private static final Ceed CEED = Ceed.open("/cpu/self");

    record Modulus(double value) {}

    @AfterAll
    static void close() {
        CEED.close();
    }

    private static Solid block(Material material) {
        return Solid.on(bar(2, 3, 1.25, 0.75), 1, material);
    }

    /** A spin about a skew axis, with a drift and random vibrations. */
    private static Field tumbling(Space space, double rate) {
        double[] velocity = space.interpolate(
                        (_, y, z) -> rate * (0.3 * z - y),
                        (x, _, z) -> rate * (x - 0.2 * z),
                        (x, y, _) -> rate * (0.2 * y - 0.3 * x))
                .values();
        Random random = new Random(1);
        return space.field(IntStream.range(0, velocity.length)
                .mapToDouble(i -> velocity[i] + rate * random.nextDouble(-0.1, 0.2))
                .toArray());
    }

    private static List<Deformation> states(Analysis analysis) {
        try (Simulation run = analysis.start(CEED)) {
            List<Deformation> states = new ArrayList<>(List.of(run.state()));
            while (!run.isFinished()) {
                states.add(run.advance());
            }
            return states;
        }
    }

    private static double energy(Deformation state) {
        return state.strainEnergy() + state.kineticEnergy();
    }

    private static void assertKeepsEnergy(List<Deformation> states, double share) {
        double first = energy(states.getFirst());
        assertThat(states).allSatisfy(state -> assertThat(energy(state) / first).isCloseTo(1, within(share)));
    }

    /** The linear and then the angular momentum of each state, at a density of 1. */
    private static List<double[]> momenta(List<Deformation> states) {
        Space space = states.getFirst().displacement().space();
        Form form = Form.on(space).cells(p -> {
            for (int c = 0; c < 3; c++) {
                p.timesTest(c, p.value(c));
            }
        });
        double[] places = space.coordinates();
        try (FormOperator mass = form.build(CEED);
                CeedVector velocity = CEED.vector(space.length());
                CeedVector product = CEED.vector(space.length())) {
            List<double[]> all = new ArrayList<>();
            for (Deformation state : states) {
                velocity.copyFrom(state.velocity().values());
                mass.apply(velocity, product);
                double[] p = product.toArray();
                double[] u = state.displacement().values();
                double[] sums = new double[6];
                for (int i = 0; i < p.length; i++) {
                    int next = i - i % 3 + (i + 1) % 3;
                    int last = i - i % 3 + (i + 2) % 3;
                    sums[i % 3] += p[i];
                    sums[3 + i % 3] += (places[next] + u[next]) * p[last] - (places[last] + u[last]) * p[next];
                }
                all.add(sums);
            }
            return all;
        }
    }

    private static void assertKeepsEnergyAndMomenta(Solid solid, double rate, double step, int steps) {
        List<Deformation> states =
                states(solid.dynamic(step * steps, steps).initialVelocity(tumbling(solid.space(), rate)));

        assertKeepsEnergy(states, 1e-6);
        List<double[]> momenta = momenta(states);
        assertThat(momenta).allSatisfy(now -> assertThat(now).containsExactly(momenta.getFirst(), within(1e-8)));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.5, 3})
    @Tag("extended")
    void aTumblingBodyKeepsItsEnergyAndBothMomentaAtShortAndLongSteps(double step) {
        assertKeepsEnergyAndMomenta(block(NEO_HOOKEAN), 0.3, step, 15);
    }

    @Test
    @Tag("slow")
    void aUsersLawAtDegreeTwoKeepsThemToo() {
        assertKeepsEnergyAndMomenta(Solid.on(bar(2, 3, 1.25, 0.75), 2, MaterialTest.OWN_NEO_HOOKEAN), 0.3, 1, 10);
    }

    @Test
    @Tag("slow")
    void aBodyOfLinearAndFiniteStrainPartsKeepsItsEnergy() {
        Mesh mesh = bar(2, 3, 1.25, 0.75).withRegion("tip", x -> x[0] > 1.5);
        Solid solid = Solid.on(mesh, 1, LINEAR)
                .material("tip", NEO_HOOKEAN.withDensity(2))
                .clamp("xmin");

        assertKeepsEnergy(states(solid.dynamic(15, 15).initialVelocity(tumbling(solid.space(), 0.15))), 1e-6);
    }

    @Test
    @Tag("slow")
    void severalRanksTakeTheSameStepsAndRefuseTheSameJump() {
        ThreadRanks.Program<double[]> program = (ranks, ceed) -> {
            Solid solid = RanksSolveTest.bracket(ranks, NEO_HOOKEAN, 1, 3, 2, 1);
            assertThatThrownBy(() -> solid.dynamic(9, 3).start(ceed)).hasMessageContaining("'xmax' fixes");
            return RanksSolveTest.readings(
                    solid.dynamic(9, 3).fixedFactor(_ -> 1).spectralRadius(0.5).solve(ceed));
        };

        assertThat(ThreadRanks.run(3, program).getLast())
                .containsExactly(ThreadRanks.run(1, program).getFirst(), within(1e-9));
    }

    @Test
    @Tag("slow")
    void aPressureAllRoundDoesTheWorkOfTheVolumeThatItSweeps() {
        Solid solid = block(NEO_HOOKEAN);
        double pressure = 0.4;
        Form swelling = Form.on(solid.space())
                .cells(p -> p.timesTest(0, Tensor.of(p::gradient).determinantChange()));
        List.of("xmin", "xmax", "ymin", "ymax", "zmin", "zmax").forEach(side -> solid.pressure(side, pressure));

        List<Deformation> states = states(solid.dynamic(10, 10).initialVelocity(tumbling(solid.space(), 0.3)));

        try (FormOperator volume = swelling.build(CEED)) {
            for (Deformation state : states) {
                try (CeedVector u = CEED.vector(state.displacement().values())) {
                    assertThat((energy(state) + pressure * volume.integrals(u)[0]) / energy(states.getFirst()))
                            .isCloseTo(1, within(1e-6));
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.8})
    @Tag("extended")
    void numericalDampingNeverAddsEnergyEvenFromARoughStart(double radius) {
        for (Material material : List.of(NEO_HOOKEAN, LINEAR)) {
            Solid solid = block(material);
            Field rough = solid.space()
                    .field(new Random(2)
                            .doubles(solid.space().length(), -0.01, 0.02)
                            .toArray());

            List<Deformation> states =
                    states(solid.dynamic(40, 10).spectralRadius(radius).initialDisplacement(rough));

            double first = energy(states.getFirst());
            assertThat(states).allSatisfy(state -> assertThat(energy(state)).isLessThanOrEqualTo(first));
            assertThat(energy(states.getLast())).isLessThan(first / 2);
        }
    }

    @Test
    void dampingTakesEnergyInEveryStepAndMomentumAtItsRate() {
        Solid solid = block(NEO_HOOKEAN);

        List<Deformation> states =
                states(solid.dynamic(8, 8).damping(0.1).initialVelocity(tumbling(solid.space(), 0.3)));

        assertThat(states.stream().map(state -> -energy(state)).toList()).isSorted();
        List<double[]> momenta = momenta(states);
        assertThat(momenta.getLast()[1] / momenta.getFirst()[1]).isCloseTo(Math.pow(0.95 / 1.05, 8), within(1e-9));
    }

    @Test
    @Tag("slow")
    void aShakenBodyConvergesAtSecondOrderAndKeepsItsEnergyOnceItsSupportRests() {
        Solid solid = block(NEO_HOOKEAN).clamp("xmin").fixComponent("xmin", 1, 0.1);
        IntFunction<List<Deformation>> run = steps -> states(solid.dynamic(1, steps)
                .fixedFactor(t -> t < 0.75 ? Math.pow(Math.sin(Math.PI * t / 1.5), 4) : 1));
        List<Deformation> middle = run.apply(32);

        assertKeepsEnergy(middle.subList(25, 33), 1e-8);
        assertThat(distance(run.apply(16), middle) / distance(middle, run.apply(64)))
                .isCloseTo(4, within(0.4));
    }

    private static double distance(List<Deformation> one, List<Deformation> other) {
        return DynamicsTest.distance(
                one.getLast().displacement().values(),
                other.getLast().displacement().values());
    }

    @Test
    void aStepThatAKinkInTheLawThrowsOutOfBalanceIsCut() {
        Material softInTension = Material.smallStrain(
                new Modulus(4), (m, e) -> e.times(m.value()).plusIdentity(4 * m.value() * Math.min(e.trace(), 0)));
        Solid solid = block(softInTension).clamp("xmin");
        Analysis analysis = solid.dynamic(2, 4).initialVelocity(tumbling(solid.space(), 0.1));

        assertKeepsEnergy(states(analysis), 1e-4);
        assertThatThrownBy(() -> analysis.maxCuts(0).solve(CEED))
                .isInstanceOf(ConvergenceException.class)
                .hasMessageContainingAll("out of balance", "Take shorter steps");
    }

    @Test
    @Tag("slow")
    void aLawWithNoEnergyIsNamedAsTheCause() {
        // Its stiffness is symmetric at rest, but a stretch along x gives a stress in y, and not the reverse.
        Material law = Material.smallStrain(
                new Modulus(4),
                (m, e) -> e.plus(Tensor.of((i, j) -> i == 1 && j == 1 ? 3 * e.get(0, 0) * e.get(0, 0) : 0))
                        .times(m.value()));
        Solid solid = block(law).clamp("xmin");
        Field velocity = solid.space().interpolate((x, _, _) -> 0.2 * x, (x, y, _) -> 0.1 * x * y, constant(0));

        assertThatThrownBy(() -> solid.dynamic(20, 80)
                        .maxCuts(2)
                        .initialVelocity(velocity)
                        .solve(CEED))
                .isInstanceOf(ConvergenceException.class)
                .hasMessageContainingAll("out of balance", "derivative of an energy");
    }

    @ParameterizedTest
    @ValueSource(doubles = {1, 0.5})
    @Tag("extended")
    void neitherRoundingNorALooseToleranceCutsAStep(double radius) {
        Solid solid = block(NEO_HOOKEAN);
        Field turned = solid.space()
                .interpolate((x, y, _) -> 70 - 0.4 * x - 0.8 * y, (x, y, _) -> 0.8 * x - 0.4 * y, constant(-300));
        IntFunction<Analysis> uncut = steps ->
                solid.dynamic(steps / 2.0, steps).spectralRadius(radius).maxCuts(0);

        Deformation resting = uncut.apply(4).initialDisplacement(turned).solve(CEED);
        List<Deformation> loose = states(uncut.apply(6).tolerance(1e-2).initialVelocity(tumbling(solid.space(), 0.3)));

        assertThat(energy(resting)).isLessThan(1e-20);
        assertKeepsEnergy(loose, 0.1);
    }
}
