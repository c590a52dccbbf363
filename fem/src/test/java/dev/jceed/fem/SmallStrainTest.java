package dev.jceed.fem;

import static dev.jceed.fem.SpatialFunction.constant;
import static dev.jceed.fem.Specimens.bar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.jceed.Ceed;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** What a run says when a linear material leaves the range of small strains and rotations. */
class SmallStrainTest {
    private static final Ceed CEED = Ceed.open("/cpu/self");
    private static final Material LINEAR = Material.linear(1200, 0);

    @AfterAll
    static void close() {
        CEED.close();
    }

    private static Solid cantilever(Material material, double tipRotation) {
        return Solid.on(bar(10, 20, 1.5, 1), 2, material).clamp("xmin").traction("xmax", 0, 0, tipRotation / 2);
    }

    @Test
    void aSlenderBeamThatTurnsFarIsReportedWithItsRotationThoughItsStrainsAreSmall() {
        LargeDeformation large =
                cantilever(LINEAR, 0.7).solve(CEED).beyondSmallStrain().orElseThrow();

        assertThat(large.rotation()).isCloseTo(0.7, withinPercentage(1));
        assertThat(large.strain()).isZero();
        assertThat(large.toString()).contains("rotations of 0.", "Material.neoHookean");
        assertThat(cantilever(LINEAR, 0.1).solve(CEED).beyondSmallStrain()).isEmpty();
    }

    @Test
    void aThinSoftLayerIsReportedWithItsStrainUnlessItsLawIsForFiniteStrain() {
        Mesh mesh = bar(2, 2, 1, 1).withRegion("layer", x -> x[0] > 1).mapped(x ->
                new double[] {x[0] > 1.5 ? 1.002 : x[0], x[1], x[2]});
        Solid solid = Solid.on(mesh, 1, LINEAR).clamp("xmin").traction("xmax", -0.6, 0, 0);

        assertThat(solid.material("layer", Material.linear(2, 0)).solve(CEED).beyondSmallStrain())
                .hasValueSatisfying(large -> assertThat(large.strain()).isCloseTo(0.3, within(1e-6)));
        assertThat(solid.material("layer", Material.neoHookean(2, 0))
                        .solve(CEED)
                        .beyondSmallStrain())
                .isEmpty();
    }

    @Test
    void aRigidTranslationAndASingularCornerAreNotReported() {
        Mesh graded = Mesh.box(CellShape.HEXAHEDRON, 4, 4, 4)
                .withRegion("corner", x -> Math.max(x[0], Math.max(x[1], x[2])) < 0.25)
                .mapped(x -> new double[] {Math.pow(x[0], 3), Math.pow(x[1], 3), Math.pow(x[2], 3)});

        Deformation dented = Solid.on(graded, 1, LINEAR)
                .fix("xmax", constant(50), constant(0), constant(-20))
                .fixComponent("corner", 0, 50.04)
                .solve(CEED);

        assertThat(dented.vonMises().max()).isGreaterThan(0.1 * 1200);
        assertThat(dented.beyondSmallStrain()).isEmpty();
    }

    @Test
    void aDynamicRunKeepsItsWorstStep() {
        Solid free = Solid.on(bar(2, 2, 1, 1), 1, LINEAR);
        // The bar turns about z at 0.6 (1 - t), so its angle peaks at 0.3 at time 1, and is 0 again at time 2.
        Deformation last = free.bodyForce((_, y, _) -> 0.6 * y, (x, _, _) -> -0.6 * x, constant(0))
                .dynamic(2, 4)
                .initialVelocity(free.space().interpolate((_, y, _) -> -0.6 * y, (x, _, _) -> 0.6 * x, constant(0)))
                .solve(CEED);

        assertThat(last.maxDisplacement()).isLessThan(1e-6);
        assertThat(last.beyondSmallStrain()).hasValueSatisfying(large -> {
            assertThat(large.time()).isOne();
            assertThat(large.rotation()).isCloseTo(0.3, within(1e-6));
        });
    }
}
