package dev.jceed.fem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.jceed.Ceed;
import dev.jceed.PhysicsException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The material point method, against closed forms and the laws of conservation. */
class MaterialPointsTest {
    private static final Material RUBBER = Material.neoHookean(40, 0.3).withDensity(2);
    private static final SpatialFunction ZERO = SpatialFunction.constant(0);
    private static final BoxGrid BOX = BoxGrid.of(new double[] {-1, 0.5, 2}, new double[] {2, 3, 4}, 12, 9, 7);

    private final Ceed ceed = Ceed.open("/cpu/self");

    @AfterEach
    void close() {
        ceed.close();
    }

    private static PointBody ball(Material material, double a, double b, double c) {
        return PointBody.filling(BOX, 2, material, (x, y, z) -> Math.hypot(Math.hypot(x - a, y - b), z - c) < 0.4);
    }

    static double energy(PointSnapshot now) {
        return now.kineticEnergy() + now.strainEnergy() + now.potentialEnergy();
    }

    @Test
    void aThrownBallFollowsItsParabolaUnstrainedWithStepsOfAnyLength() {
        double[] velocity = {1.5, -0.4, 0.9};
        double[] gravity = {0.3, 0.2, -2};
        MaterialPoints points = MaterialPoints.on(BOX)
                .add(ball(RUBBER, -0.4, 2, 3).withVelocity(velocity[0], velocity[1], velocity[2]))
                .gravity(gravity[0], gravity[1], gravity[2])
                .build(ceed);
        double energy = energy(points.snapshot());
        new Random(3).doubles(80, 0.002, 0.018).forEach(points::step);

        PointSnapshot now = points.snapshot();
        double t = points.time();
        double[] displacements = now.displacements();
        double[] velocities = now.velocities();
        for (int i = 0; i < displacements.length; i++) {
            assertThat(displacements[i]).isCloseTo(t * (velocity[i % 3] + gravity[i % 3] * t / 2), within(1e-10));
            assertThat(velocities[i]).isCloseTo(velocity[i % 3] + gravity[i % 3] * t, within(1e-10));
        }
        assertThat(now.strainEnergy()).isCloseTo(0, within(1e-18));
        assertThat(energy(now)).isCloseTo(energy, within(1e-10));
        assertThat(points.rebuilds()).isGreaterThan(10);
    }

    record Moduli(double lambda, double mu) {}

    @Test
    @Tag("extended")
    void twoBodiesOfUnlikeLawsCollideAndKeepTheirMomentumAndMostOfTheirEnergy() {
        Material own = Material.hyperelastic(
                new Moduli(20, 30), (m, e) -> e.times(2 * m.mu()).plusIdentity(m.lambda() * e.trace()));
        PointBody first = ball(RUBBER, -0.3, 1.6, 3).withVelocity(0.6, 0.1, -0.05);
        MaterialPoints.Builder problem =
                MaterialPoints.on(BOX).add(first).add(ball(own, 1.1, 1.8, 2.9).withVelocity(-0.5, 0, 0.1));
        double[] left = new double[2];
        for (int run = 0; run < 2; run++) {
            MaterialPoints points = problem.smoothing(0.2 * run).build(ceed);
            PointSnapshot start = points.snapshot();
            points.advance(1.2);
            PointSnapshot end = points.snapshot();

            assertThat(points.time()).isCloseTo(1.2, within(1e-13));
            assertThat(end.momentum()).containsExactly(start.momentum(), within(1e-8));
            double[] velocities = end.velocities();
            assertThat(IntStream.range(first.count(), end.count())
                            .mapToDouble(point -> velocities[3 * point])
                            .average()
                            .orElseThrow())
                    .isGreaterThan(0.2);
            left[run] = energy(end) / energy(start);
        }
        assertThat(left[0]).isBetween(0.995, 1.0001);
        assertThat(left[1]).isLessThan(left[0] - 0.1);
    }

    @Test
    void aColumnBetweenSlidingWallsSettlesUnderItsWeight() {
        BoxGrid grid = BoxGrid.of(new double[] {0, 0, 0}, new double[] {0.3, 1.5, 0.4}, 1, 6, 1);
        for (String side : List.of("xmin", "xmax", "ymin", "zmin", "zmax")) {
            grid = grid.withFixedComponent(side, side.charAt(0) - 'x');
        }
        MaterialPoints points = MaterialPoints.on(grid)
                .add(PointBody.filling(grid, 2, RUBBER, (_, y, _) -> y < 1))
                .gravity(0, -0.01, 0)
                .smoothing(1)
                .build(ceed);
        points.advance(12);

        PointSnapshot rest = points.snapshot();
        double[] positions = rest.positions();
        for (int point = 0; point < rest.count(); point++) {
            // A cell has one stress, which bears the weight above its middle.
            double weight = 2 * 0.01 * (1 - (Math.floor(4 * positions[3 * point + 1]) + 0.5) / 4);
            assertThat(rest.stress(point).get(1, 1)).isCloseTo(-weight, withinPercentage(1));
            assertThat(rest.stress(point).get(0, 0)).isCloseTo(-weight * 0.3 / 0.7, withinPercentage(1));
        }
        assertThat(rest.mass()).isCloseTo(2 * 0.3 * 0.4, within(1e-15));
        assertThat(rest.strainEnergy()).isCloseTo(-rest.potentialEnergy() / 2, withinPercentage(1));
    }

    /** The relative errors in the angle of the whole disc, and in those of its points' deformation gradients (rms). */
    private record Lag(double body, double gradient) {}

    /** A lumped mass alone makes the finer disc 2.6% too slow. Its true widening accounts for 0.3%. */
    @Test
    @Tag("extended")
    void aSpinningDiscKeepsItsRateAndTurnsItsDeformationGradient() {
        Lag coarse = spin(8);
        Lag fine = spin(16);

        assertThat(fine.body).isLessThan(coarse.body / 2).isLessThan(0.01);
        assertThat(fine.gradient).isLessThan(0.015);
    }

    private Lag spin(int cells) {
        BoxGrid grid = BoxGrid.of(new double[] {-1, -1, 0}, new double[] {1, 1, 0.5}, cells, cells, 1);
        MaterialPoints points = MaterialPoints.on(grid)
                .add(PointBody.filling(grid, 2, RUBBER, (x, y, _) -> Math.hypot(x, y) < 0.8)
                        .withVelocity((_, y, _) -> -y / 2, (x, _, _) -> x / 2, ZERO))
                .build(ceed);
        PointSnapshot start = points.snapshot();
        points.advance(1.5);

        PointSnapshot end = points.snapshot();
        double[] from = start.positions();
        double[] to = end.positions();
        double sine = 0;
        double cosine = 0;
        for (int i = 0; i < from.length; i += 3) {
            sine += from[i] * to[i + 1] - from[i + 1] * to[i];
            cosine += from[i] * to[i] + from[i + 1] * to[i + 1];
        }
        double squares = IntStream.range(0, end.count())
                .mapToObj(end::deformationGradient)
                .mapToDouble(turn -> Math.pow(Math.atan2(turn.get(1, 0), turn.get(0, 0)) / 0.75 - 1, 2))
                .sum();
        assertThat(energy(end)).isCloseTo(energy(start), withinPercentage(0.1));
        return new Lag(Math.abs(Math.atan2(sine, cosine) / 0.75 - 1), Math.sqrt(squares / end.count()));
    }

    @Test
    void pointsOnFacesEdgesAndCornersKeepTheirMomentumUnderAStress() {
        BoxGrid grid = BoxGrid.of(new double[] {0, 0, 0}, new double[] {4, 4, 4}, 4, 4, 4);
        double[] places = IntStream.range(0, 81)
                .mapToDouble(i -> 1 + 0.5 * (i / 3 / (int) Math.pow(3, i % 3) % 3))
                .toArray();
        double[] volumes = new Random(2).doubles(27, 0.02, 0.1).toArray();
        Material pressed = Material.smallStrain(
                new Moduli(1, 5), (m, e) -> e.times(2 * m.mu()).plusIdentity(-0.01 * m.lambda()));
        MaterialPoints points = MaterialPoints.on(grid)
                .add(PointBody.of(pressed, places, volumes))
                .build(ceed);
        points.advance(2);

        PointSnapshot end = points.snapshot();
        assertThat(end.momentum()).containsExactly(new double[3], within(1e-7));
        assertThat(end.kineticEnergy()).isBetween(1e-8, 1e-4);
    }

    @Test
    void aStepThatLosesOrInvertsAPointSaysSoAndChangesNothing() {
        PointBody still = ball(RUBBER, -0.5, 1, 3);
        MaterialPoints leaving = MaterialPoints.on(BOX)
                .add(still)
                .add(PointBody.of(RUBBER, new double[] {1, 2.95, 3}, new double[] {0.01})
                        .withVelocity(0, 1, 0))
                .build(ceed);
        leaving.step(0.02);
        PointSnapshot before = leaving.snapshot();

        MaterialPointException lost = catchThrowableOfType(MaterialPointException.class, () -> leaving.step(0.04));
        assertThat(lost).hasMessageContainingAll("time 0.02", "(1.00000, 2.97000, 3.00000)", "the grid through ymax");
        assertThat(lost.point()).isEqualTo(still.count());
        assertThat(leaving.snapshot().positions()).isEqualTo(before.positions());
        assertThat(leaving.snapshot().velocities()).isEqualTo(before.velocities());
        leaving.step(0.01);
        assertThat(leaving.snapshot().positions()[3 * still.count() + 1]).isCloseTo(2.98, within(1e-14));

        MaterialPoints crushed = MaterialPoints.on(BOX)
                .add(still.withVelocity((x, _, _) -> -0.5 - x, ZERO, ZERO))
                .build(ceed);
        assertThatThrownBy(() -> crushed.step(1.5)).hasMessageContaining("would invert");
        assertThat(crushed.time()).isZero();
    }

    @Test
    void aLawThatFailsStopsTheRunWithItsCause() {
        Material.Law<Moduli> root = (m, e) -> e.times(Math.sqrt(m.mu()));
        MaterialPoints undefined = MaterialPoints.on(BOX)
                .add(ball(Material.smallStrain(new Moduli(1, -1), root), 0, 2, 3))
                .build(ceed);
        assertThatThrownBy(() -> undefined.step(0.01)).hasMessageContaining("meets a NaN");
        assertThatIllegalStateException().isThrownBy(undefined::suggestedStep).withMessageContaining("NaN");

        Material brittle = Material.smallStrain(new Moduli(1, 1), (m, e) -> {
            if (e.trace() > 0.01) {
                throw new IllegalStateException("it broke");
            }
            return e.times(m.mu());
        });
        MaterialPoints pulled = MaterialPoints.on(BOX)
                .add(ball(brittle, 0, 2, 3).withVelocity((x, _, _) -> x, ZERO, ZERO))
                .build(ceed);
        assertThatThrownBy(() -> pulled.advance(1))
                .isInstanceOf(PhysicsException.class)
                .hasMessageContaining("it broke");
    }

    @Test
    void vtkReadsEachPointWithItsValues(@TempDir Path folder) throws Exception {
        PointBody first = ball(RUBBER, 0, 2, 3).withVelocity((_, y, _) -> y - 2, (x, _, z) -> x * z, ZERO);
        MaterialPoints points =
                MaterialPoints.on(BOX).add(first).add(ball(RUBBER, 1.2, 1, 3)).build(ceed);
        points.advance(0.05);
        PointSnapshot now = points.snapshot();
        VtuSeries.start(folder.resolve("balls.pvd")).add(points.time(), now);

        Path file = folder.resolve("balls_0000.vtu");
        VtkFindings found = new VtkFindings(List.of(file));
        assertThat(found.numbers(file, "place")).containsExactly(now.positions());
        assertThat(found.numbers(file, "velocity")).containsExactly(now.velocities(), within(0.0));
        assertThat(found.numbers(file, "displacement")).containsExactly(now.displacements(), within(0.0));
        assertThat(found.numbers(file, "von_mises")[5])
                .isPositive()
                .isEqualTo(now.stress(5).vonMises());
        assertThat(Arrays.stream(found.numbers(file, "body")).sum()).isEqualTo(now.count() - first.count());
    }

    private static void assertRefused(Runnable call, String message) {
        assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message);
    }

    @Test
    @SuppressWarnings("CheckReturnValue") // each call throws
    void badInputIsRefusedWithItsCause() {
        double[] origin = new double[3];
        double[] ones = {1, 1, 1};
        MaterialPoints.Builder problem = MaterialPoints.on(BOX);
        assertRefused(() -> BoxGrid.of(ones, origin, 1, 1, 1), "rise in each direction");
        assertRefused(() -> BoxGrid.of(origin, ones, 4, 4), "3 counts");
        assertRefused(() -> BoxGrid.of(origin, ones, 4, 0, 4), "at least 1 cell");
        assertRefused(() -> BoxGrid.of(origin, ones, 2000, 2000, 2000), "nodes");
        assertRefused(() -> BOX.withClamped("bottom"), "zmin");
        assertRefused(() -> BOX.withFixedComponent("xmin", 3), "not 3");
        assertRefused(() -> ball(RUBBER, 9, 9, 9), "no point");
        assertRefused(() -> ball(RUBBER, 0, 2, 3).withVelocity(0, Double.NaN, 0), "the velocity is NaN");
        assertRefused(() -> PointBody.of(RUBBER, ones, ones), "9 coordinates");
        assertRefused(() -> PointBody.of(RUBBER, ones, new double[] {0}), "volume of point 0");
        assertRefused(() -> problem.add(PointBody.of(RUBBER, ones, new double[] {1})), "side zmin");
        assertRefused(() -> problem.gravity(0, 0, Double.NaN), "gravity");
        assertRefused(() -> problem.smoothing(2), "from 0 to 1");
        assertThatIllegalStateException().isThrownBy(() -> problem.build(ceed)).withMessageContaining("add a body");
        assertRefused(() -> problem.add(ball(RUBBER, 0, 2, 3)).build(ceed).step(0), "positive");
    }
}
