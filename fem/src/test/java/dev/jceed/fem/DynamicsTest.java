package dev.jceed.fem;

import static dev.jceed.fem.SpatialFunction.constant;
import static dev.jceed.fem.Specimens.LINEAR;
import static dev.jceed.fem.Specimens.NEO_HOOKEAN;
import static dev.jceed.fem.Specimens.bar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.Ceed;
import dev.jceed.Usage;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DynamicsTest {
    private static final Ceed CEED = Ceed.open("/cpu/self");

    @AfterAll
    static void close() {
        CEED.close();
    }

    @Test
    @Tag("extended")
    void undampedLinearVibrationKeepsItsEnergyOverAThousandSteps() {
        Solid solid =
                Solid.on(bar(4, 4, 1.25, 0.75), 2, LINEAR.withDensity(1.7)).clamp("xmin");
        Space space = solid.space();
        Analysis analysis = solid.dynamic(300, 1000)
                .initialDisplacement(
                        space.interpolate((x, y, _) -> 0.01 * x * y, constant(0), (x, _, _) -> 0.02 * x * x))
                .initialVelocity(space.field(
                        new Random(1).doubles(space.length(), -0.01, 0.02).toArray()));

        try (Simulation run = analysis.start(CEED)) {
            double energy = run.state().strainEnergy() + run.state().kineticEnergy();
            run.advance();
            Usage usage = CEED.usage();
            double drift = 0;
            double leastStrain = energy;
            while (!run.isFinished()) {
                Deformation now = run.advance();
                drift = Math.max(drift, Math.abs((now.strainEnergy() + now.kineticEnergy()) / energy - 1));
                leastStrain = Math.min(leastStrain, now.strainEnergy());
            }

            assertThat(drift).isLessThan(1e-8);
            assertThat(leastStrain).isLessThan(energy / 2);
            assertThat(CEED.usage()).isEqualTo(usage);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "0.5, 0.4"})
    @Tag("extended")
    void aModeSwingsAsADampedOscillatorToSecondOrder(double radius, double damping) {
        Solid solid = Solid.on(bar(3, 3, 1.25, 0.75), 2, LINEAR).clamp("xmin");
        Vibrations modes = solid.modes(CEED, 1, 1e-9, (_, _) -> {});
        double omega = 2 * Math.PI * modes.frequencies()[0];
        double rate = damping * omega / 2;
        double damped = Math.sqrt(omega * omega - rate * rate);
        double time = 4.5 / omega;
        double exact = Math.exp(-rate * time) * (Math.cos(damped * time) + rate / damped * Math.sin(damped * time));
        double tip = modes.shape(0).at(3, 0, 0)[2];

        IntToDoubleFunction error = steps -> solid.dynamic(time, steps)
                                .spectralRadius(radius)
                                .damping(2 * rate)
                                .initialDisplacement(modes.shape(0))
                                .solve(CEED)
                                .displacement()
                                .at(3, 0, 0)[2]
                        / tip
                - exact;

        assertThat(error.applyAsDouble(40) / error.applyAsDouble(80)).isCloseTo(4, within(0.3));
    }

    @Test
    @Tag("extended")
    void aNonlinearBodyThatIsLoadedAndShakenConvergesAtSecondOrder() {
        Solid solid = Solid.on(bar(2, 2, 1.25, 0.75), 1, NEO_HOOKEAN)
                .clamp("xmin")
                .fixComponent("xmin", 1, 0.3)
                .pressure("zmax", 0.3);
        IntFunction<double[]> end = steps -> solid.dynamic(2, steps)
                .loadFactor(t -> t * t / 4)
                .fixedFactor(t -> 1 - Math.cos(t))
                .spectralRadius(0.8)
                .solve(CEED)
                .displacement()
                .values();
        double[] middle = end.apply(40);

        assertThat(distance(end.apply(20), middle) / distance(middle, end.apply(80)))
                .isCloseTo(4, within(0.4));
    }

    static double distance(double[] a, double[] b) {
        return Math.sqrt(IntStream.range(0, a.length)
                .mapToDouble(i -> Math.pow(a[i] - b[i], 2))
                .sum());
    }

    @Test
    @Tag("extended")
    void aFreeBodyFallsWithNoStrain() {
        Solid solid = Solid.on(bar(2, 2, 1, 1), 2, NEO_HOOKEAN.withDensity(3)).gravity(0, 1, -2);
        Field thrown = solid.space().interpolate(constant(0.5), constant(0), constant(0));

        Deformation end = solid.dynamic(2, 3).initialVelocity(thrown).solve(CEED);

        assertThat(end.displacement().at(0.3, 0.4, 0.9)).containsExactly(new double[] {1, 2, -4}, within(1e-9));
        assertThat(end.kineticEnergy()).isCloseTo(6 * (0.25 + 4 + 16) / 2, within(1e-8));
        assertThat(end.strainEnergy()).isLessThan(1e-18);
    }

    @Test
    void aSupportThatAcceleratesTheBodyFeelsItsMassAndItsWeight() {
        Solid solid = Solid.on(bar(2, 2, 1, 1), 1, LINEAR.withDensity(3))
                .fixComponent("domain", 2, 0.35)
                .gravity(0, 0, -2);

        try (Simulation run = solid.dynamic(2, 3).fixedFactor(t -> t * t).start(CEED)) {
            assertThat(run.state().reaction("domain")[2]).isCloseTo(6 * (0.7 + 2), within(1e-10));
            Deformation end = Specimens.finish(run);

            assertThat(end.reaction("domain")[2]).isCloseTo(6 * (0.7 + 2), within(1e-10));
            assertThat(end.velocity().at(1, 1, 1)[2]).isCloseTo(1.4, within(1e-12));
        }
    }

    /** One cell of mass m has the mass matrix m/6 [2 1; 1 2] along x. So a support's acceleration g takes a force of m g / 4. */
    @Test
    void theReactionAtTimeZeroIsThatOfTheSupportsAccelerationThen() {
        Solid solid = Solid.on(bar(1, 2, 1.25, 0.75), 1, Material.linear(7, 0).withDensity(3))
                .fixComponent("xmin", 0, 0.35);
        double mass = 3 * 2 * 1.25 * 0.75;

        try (Simulation run = solid.dynamic(2, 4)
                .fixedFactor(t -> 1 - Math.cos(2 * t) + t * t * t)
                .start(CEED)) {
            assertThat(run.state().reaction("xmin")[0]).isCloseTo(mass * 0.35 * 4 / 4, within(1e-4));
        }
    }

    @Test
    void aFixedValueThatTheInitialDisplacementDoesNotMeetIsRefusedUnlessItHasAFactor() {
        Solid pulled = Solid.on(bar(2, 2, 1, 1), 1, LINEAR).clamp("xmin").fixComponent("xmax", 1, 0.1);
        Space space = pulled.space();
        Field meets = space.interpolate(constant(0), (x, _, _) -> 0.05 * x, (x, _, _) -> Math.sin(Math.PI * (x + 1)));
        Field leavesTheClamp = space.interpolate(constant(0), constant(0.1), constant(0));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> pulled.dynamic(1, 1).loadFactor(t -> t).start(CEED))
                .withMessageContainingAll("'xmax' fixes the displacement in y to 0.1", "jump", "fixedFactor");
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        pulled.dynamic(1, 1).initialDisplacement(leavesTheClamp).start(CEED))
                .withMessageContaining("'xmin' fixes the displacement in y to 0.0");
        for (Analysis accepted : List.of(
                pulled.dynamic(1, 1).initialDisplacement(meets),
                pulled.dynamic(1, 1).fixedFactor(_ -> 1))) {
            assertThat(accepted.solve(CEED).displacement().at(2, 0.3, 0.6)[1]).isCloseTo(0.1, within(1e-15));
        }
    }

    /** The nodes of the wall lose their share of the momentum, which on four cells leaves 3/4 + 1/12 of the energy. */
    @Test
    void aSupportStopsItsNodesAtOnceAsInAnImpact() {
        Solid solid = Solid.on(bar(4, 2, 1, 1), 1, LINEAR).clamp("xmin");
        Field velocity = solid.space().interpolate(constant(-0.1), constant(0), constant(0));

        Deformation end = solid.dynamic(1, 3).initialVelocity(velocity).solve(CEED);

        assertThat(end.strainEnergy() + end.kineticEnergy()).isCloseTo(0.01 * (3.0 / 4 + 1.0 / 12), within(1e-12));
    }

    @Test
    void aStartThatInvertsACellIsRefusedAndLeavesNothing() {
        Solid solid = Solid.on(bar(2, 2, 1, 1), 1, NEO_HOOKEAN).fixComponent("xmax", 0, -1.5);
        long before = CEED.usage().bytes();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> solid.dynamic(1, 1).fixedFactor(_ -> 1).start(CEED))
                .withMessageContaining("at time 0 a cell inverts");
        assertThat(CEED.usage().bytes()).isEqualTo(before);
    }
}
