package dev.jceed.fem;

import static dev.jceed.fem.MaterialPointsTest.energy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.jceed.Ceed;
import dev.jceed.Usage;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;

/** Material points on each platform. Every kernel costs a compilation there, so there is one material. */
@OneTier
class MaterialPointsOnDeviceTest {
    private static final BoxGrid GRID = BoxGrid.of(new double[] {0, 0, 0}, new double[] {3, 2, 1.5}, 6, 5, 3)
            .withFixedComponent("zmin", 2);

    private static MaterialPoints.Builder problem() {
        Random random = new Random(4);
        PointBody body = PointBody.of(
                        Material.neoHookean(5, 0.3),
                        random.doubles(3 * 150, 0.1, 1).toArray(),
                        random.doubles(150, 0.003, 0.006).toArray())
                .withVelocity((_, y, _) -> 1 + 0.2 * y, (x, _, z) -> 0.5 - 0.3 * x * z, (x, y, _) -> 0.1 * (x - y));
        return MaterialPoints.on(GRID).add(body).gravity(0.1, 0.2, -1).smoothing(0.05);
    }

    /** A GPU lists the occupied cells, with an int for each. Any table that a rebuild left behind would be larger. */
    private static void assertFlat(Ceed ceed, Usage first, BoxGrid grid) {
        assertThat(ceed.usage().modules()).isEqualTo(first.modules());
        assertThat(ceed.usage().bytes())
                .isCloseTo(
                        first.bytes(), within((long) Integer.BYTES * grid.axes().cellCount()));
    }

    @BackendTest
    @Tag("extended")
    void aBarVibratesWithItsPeriodAndAThousandStepsCompileNothingAndKeepTheMemoryFlat(Ceed ceed) {
        // Its waves have the speed 5, and it is 2 long.
        double period = 4 * 2 / 5.0;
        BoxGrid grid = BoxGrid.of(new double[] {0, 0, 0}, new double[] {3, 0.1, 0.1}, 60, 1, 1)
                .withClamped("xmin");
        double[] line = new double[3 * 160];
        Arrays.setAll(line, i -> i % 3 == 0 ? (i + 1.5) / 240 : 0.05);
        double[] volumes = new double[160];
        Arrays.fill(volumes, 0.1 * 0.1 / 80);
        PointBody bar = PointBody.of(Material.neoHookean(75, 0).withDensity(3), line, volumes)
                .withVelocity((x, _, _) -> 0.04 * Math.sin(Math.PI * x / 4), (_, _, _) -> 0, (_, _, _) -> 0);
        MaterialPoints points = MaterialPoints.on(grid).add(bar).build(ceed);
        double step = points.suggestedStep();
        double energy = energy(points.snapshot());
        points.step(step);
        Usage first = ceed.usage();

        List<Double> turns = new ArrayList<>();
        double before = points.snapshot().momentum()[0];
        while (points.steps() < 1000) {
            points.step(step);
            assertFlat(ceed, first, grid);
            if (points.steps() % 5 == 1) {
                PointSnapshot now = points.snapshot();
                double after = now.momentum()[0];
                if (before * after < 0) {
                    turns.add(points.time() - 5 * step * after / (after - before));
                }
                before = after;
                assertThat(energy(now)).isCloseTo(energy, withinPercentage(2));
            }
        }

        assertThat(turns).hasSize(5);
        for (int i = 0; i + 2 < turns.size(); i++) {
            assertThat(turns.get(i + 2) - turns.get(i)).isCloseTo(period, withinPercentage(2));
        }
        assertThat(points.rebuilds()).isGreaterThan(50);
        assertThat(points.compilations()).isZero();
        points.close();
        assertThat(ceed.usage().bytes()).isZero();
        assertThatIllegalStateException().isThrownBy(() -> points.step(step)).withMessageContaining("closed");
    }

    @BackendTest
    void pointsThatChangeCellsInEveryStepAgreeWithTheReference(Ceed ceed) {
        try (Ceed reference = Ceed.open("/cpu/self/ref");
                MaterialPoints expected = problem().build(reference);
                MaterialPoints points = problem().build(ceed)) {
            points.step(0.03);
            expected.step(0.03);
            Usage first = ceed.usage();
            for (int step = 0; step < 12; step++) {
                points.step(0.03);
                expected.step(0.03);
                assertFlat(ceed, first, GRID);
            }
            assertThatThrownBy(() -> points.step(5)).isInstanceOf(MaterialPointException.class);

            PointSnapshot found = points.snapshot();
            PointSnapshot wanted = expected.snapshot();
            assertThat(found.positions()).containsExactly(wanted.positions(), within(1e-10));
            assertThat(found.velocities()).containsExactly(wanted.velocities(), within(1e-10));
            assertThat(found.strainEnergy()).isGreaterThan(1e-4).isCloseTo(wanted.strainEnergy(), within(1e-10));
            assertThat(points.rebuilds()).isEqualTo(13);
            assertThat(points.compilations()).isZero();
        }
        assertThat(ceed.usage().bytes()).isZero();
    }
}
