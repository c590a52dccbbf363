package dev.jceed.fem;

import static dev.jceed.fem.MaterialPointsTest.energy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.jceed.Ceed;
import dev.jceed.internal.fem.material.Corotation;
import dev.jceed.internal.fem.points.GridAxes;
import dev.jceed.internal.fem.points.PointPhysics;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Material points keep their energy, do not lock, and turn any law with the body. */
class MaterialPointsEnergyTest {
    private static final SpatialFunction ZERO = SpatialFunction.constant(0);

    private final Ceed ceed = Ceed.open("/cpu/self");

    record Moduli(double lambda, double mu) {}

    @AfterEach
    void close() {
        ceed.close();
    }

    /** A square between sliding walls, in plane strain. */
    private static BoxGrid walled(int cells) {
        BoxGrid grid = BoxGrid.of(new double[] {-1, -1, 0}, new double[] {1, 1, 2.0 / cells}, cells, cells, 1);
        for (String side : GridAxes.SIDES) {
            grid = grid.withFixedComponent(side, side.charAt(0) - 'x');
        }
        return grid;
    }

    /** The total energy never rises, and falls by under 1% of the given energy. */
    private static void assertKeepsEnergy(MaterialPoints points, double duration, double scale) {
        double first = energy(points.snapshot());
        for (int i = 0; i < 25; i++) {
            points.advance(duration / 25);
            assertThat((energy(points.snapshot()) - first) / scale).isBetween(-0.01, 1e-4);
        }
    }

    @Test
    @Tag("slow")
    void theManualsBallKeepsItsEnergyForFiveSeconds() {
        BoxGrid grid = BoxGrid.of(new double[] {-1, -1, 0}, new double[] {1, 1, 2}, 10, 10, 10)
                .withClamped("zmin");
        Material rubber = Material.neoHookean(1e6, 0.3).withDensity(1100);
        PointBody ball = PointBody.filling(grid, 2, rubber, (x, y, z) -> x * x + y * y + (z - 1) * (z - 1) < 0.16);
        MaterialPoints points =
                MaterialPoints.on(grid).add(ball).gravity(0, 0, -9.81).build(ceed);

        assertKeepsEnergy(points, 5, points.snapshot().mass() * 9.81 * 0.6);
    }

    @Test
    @Tag("extended")
    void aSpinningDiscThatHitsTheWallsAtHalfItsWaveSpeedKeepsItsEnergyWithShorterSteps() {
        BoxGrid grid = walled(6);
        PointBody disc = PointBody.filling(grid, 2, Material.neoHookean(30, 0.4), (x, y, _) -> Math.hypot(x, y) < 0.5)
                .withVelocity((_, y, _) -> 3.5 - 2 * y, (x, _, _) -> 1.5 + 2 * x, ZERO);
        MaterialPoints points =
                MaterialPoints.on(grid).add(disc).gravity(0.3, -1, 0).build(ceed);
        double firstStep = points.suggestedStep();

        assertKeepsEnergy(points, 1, points.snapshot().kineticEnergy());
        assertThat(points.steps() * firstStep).isGreaterThan(1.1);
    }

    /** The deflections are CalculiX's, with 20 x 6 x 6 bricks of 20 nodes, over that of Euler's beam. */
    @ParameterizedTest
    @CsvSource({"0.3, 1.023", "0.49, 0.994", "0.499, 0.991"})
    @Tag("slow")
    void aCantileverSwingsAboutItsTrueDeflectionAtAnyPoissonRatio(double poisson, double expected) {
        double h = 0.2 / 3;
        BoxGrid grid = BoxGrid.of(new double[] {0, -h, -h}, new double[] {1 + h, 0.2 + h, 0.2 + h}, 16, 5, 5)
                .withClamped("xmin");
        PointBody beam = PointBody.filling(
                grid,
                2,
                Material.neoHookean(1e6, poisson).withDensity(1000),
                (x, y, z) -> x < 1 && Math.min(y, z) > 0 && Math.max(y, z) < 0.2);
        MaterialPoints points =
                MaterialPoints.on(grid).add(beam).gravity(0, 0, -0.05).build(ceed);
        // The last points lie a quarter of a cell from the tip, where the slope is 4/3 of the deflection.
        double euler = 1.5 * 1000 * 0.05 / (1e6 * 0.04) * (1 - h / 3);

        // A sudden load swings the tip to twice the static deflection, and the higher modes add up to 3% to that.
        double peak = 0;
        while (points.time() < 0.54) {
            points.advance(0.01);
            double[] u = points.snapshot().displacements();
            double tip = IntStream.range(0, beam.count())
                    .filter(point -> beam.points.positions()[3 * point] > 1 - h / 2)
                    .mapToDouble(point -> -u[3 * point + 2])
                    .average()
                    .orElseThrow();
            peak = Math.max(peak, tip);
        }

        assertThat(peak / 2 / euler).isCloseTo(expected, withinPercentage(4));
    }

    /** Bending at constant volume is what locks. A cell's mean change of volume is zero in it, so only mu resists. */
    @Test
    void aCellBendsAsEasilyWhenItIsNearlyIncompressible() {
        BoxGrid grid = BoxGrid.of(new double[] {-1.2, -1.2, -1.2}, new double[] {1.2, 1.2, 1.2}, 1, 1, 1);
        double[] energies = new double[2];
        for (int i = 0; i < 2; i++) {
            double poisson = i == 0 ? 0.3 : 0.499;
            PointBody cube = PointBody.filling(
                            grid, 2, Material.neoHookean(2 * (1 + poisson), poisson), (_, _, _) -> true)
                    .withVelocity((x, y, _) -> 1e-4 * x * y, (_, y, z) -> -2e-4 * y * z, (x, _, z) -> 3e-4 * x * z);
            MaterialPoints points = MaterialPoints.on(grid).add(cube).build(ceed);
            IntStream.range(0, 10).forEach(_ -> points.step(0.02));
            energies[i] = points.snapshot().strainEnergy();
        }
        assertThat(energies[1]).isPositive().isCloseTo(energies[0], withinPercentage(0.1));
    }

    @Test
    @Tag("extended")
    void aSmallStrainLawTurnsWithTheBody() {
        BoxGrid grid = walled(6);
        PointSnapshot[] ends = new PointSnapshot[2];
        List<Material> materials = List.of(Material.linear(100, 0.3), Material.neoHookean(100, 0.3));
        for (int i = 0; i < 2; i++) {
            MaterialPoints points = MaterialPoints.on(grid)
                    .add(PointBody.filling(grid, 2, materials.get(i), (x, y, _) -> Math.hypot(x, y) < 0.6)
                            .withVelocity((_, y, _) -> -y, (x, _, _) -> x, ZERO))
                    .build(ceed);
            points.advance(1.2);
            ends[i] = points.snapshot();
        }
        assertThat(ends[0].deformationGradient(20).get(1, 0)).isGreaterThan(0.8);
        assertThat(ends[0].positions()).containsExactly(ends[1].positions(), within(1e-3));
        assertThat(ends[0].strainEnergy()).isCloseTo(ends[1].strainEnergy(), withinPercentage(5));
    }

    @Test
    void theRotatedStressOfAnAnisotropicLawIsTheDerivativeOfItsEnergy() {
        Random random = new Random(5);
        Tensor fibre = random(random, 1).symmetricPart();
        Material wood = Material.smallStrain(
                new Moduli(7, 2), (m, e) -> e.times(2 * m.mu()).plus(fibre.times(m.lambda() * fibre.dot(e))));
        Tensor gradient = random(random, 0.4);
        Tensor change = random(random, 1e-5);

        double difference =
                Corotation.energy(wood, gradient.plus(change)) - Corotation.energy(wood, gradient.minus(change));

        assertThat(Corotation.stress(wood.law(), wood.law().parameters(), gradient)
                        .dot(change))
                .isCloseTo(difference / 2, withinPercentage(1e-6));
    }

    private static Tensor random(Random random, double size) {
        return PointPhysics.tensor(random.doubles(9, -size, size).toArray(), 0);
    }

    private MaterialPoints shaken(Material material) {
        BoxGrid grid = walled(3);
        PointBody block = PointBody.filling(grid, 2, material, (_, _, _) -> true)
                .withVelocity(
                        (x, y, _) -> 0.01 * (1 - x * x) * (1 + y), (x, y, _) -> 0.02 * (1 - y * y) * (x - 0.3), ZERO);
        return MaterialPoints.on(grid).add(block).build(ceed);
    }

    @Test
    void stepsThatAreTooLongStopTheRunBeforeItGainsEnergy() {
        MaterialPoints points = shaken(Material.neoHookean(30, 0.3));
        double first = energy(points.snapshot());
        double step = 2.5 * points.suggestedStep();

        assertThatThrownBy(() -> IntStream.range(0, 200).forEach(_ -> points.step(step)))
                .isInstanceOf(MaterialPointException.class)
                .hasMessageContainingAll("the total energy would be wrong", "Take shorter steps");
        assertThat(energy(points.snapshot())).isLessThan(1.02 * first);
    }

    @Test
    void aLawWithNoEnergyStopsTheRun() {
        // A stretch gives a shear stress, and a shear gives no tension.
        MaterialPoints points = shaken(Material.smallStrain(
                new Moduli(5, 10),
                (m, e) -> e.times(2 * m.mu()).plus(Tensor.of((i, j) -> i + j == 1 ? m.lambda() * e.get(0, 0) : 0))));

        assertThatThrownBy(() -> points.advance(50))
                .isInstanceOf(MaterialPointException.class)
                .hasMessageContaining("Check that its law is the derivative of an energy");
    }
}
