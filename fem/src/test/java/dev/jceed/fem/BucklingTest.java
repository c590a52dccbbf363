package dev.jceed.fem;

import static dev.jceed.fem.Specimens.bar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.jceed.Ceed;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Linear buckling, against the formulas of beam theory. */
class BucklingTest {
    private static final Ceed CEED = Ceed.open("/cpu/self");
    private static final double YOUNG = 1200;
    private static final Material LINEAR = Material.linear(YOUNG, 0);
    private static final double LENGTH = 30;

    /** Euler's stress for a cantilever whose section is 1 thick. */
    private static final double EULER = Math.pow(Math.PI / (2 * LENGTH), 2) * YOUNG / 12;

    @AfterAll
    static void close() {
        CEED.close();
    }

    private static Solid column(Material material, double width) {
        return Solid.on(bar(12, LENGTH, width, 1), 2, material).clamp("xmin");
    }

    /** A quarter of a ring of radius 20 and thickness 1, under this multiple of its buckling pressure 3 E I / R^3. */
    static Solid ring(Material material, double multiple) {
        Mesh mesh = Mesh.box(CellShape.HEXAHEDRON, 1, 12, 1).secondOrder().mapped(x -> new double[] {
            (19.5 + x[0]) * Math.cos(Math.PI / 2 * x[1]), (19.5 + x[0]) * Math.sin(Math.PI / 2 * x[1]), 2 * x[2]
        });
        return Solid.on(mesh, 2, material)
                .fixComponent("ymin", 1, 0)
                .fixComponent("ymax", 0, 0)
                .fixComponent("domain", 2, 0)
                .pressure("xmax", multiple * 3 * YOUNG / 12 / (20 * 20 * 20));
    }

    @Test
    void aSquareColumnHasEulersLoadsEachTwice() {
        Buckling found = column(LINEAR, 1).traction("xmax", -2 * EULER, 0, 0).buckling(CEED, 3);

        double[] factors = found.loadFactors();
        assertThat(factors[0]).isCloseTo(0.5, withinPercentage(0.2));
        assertThat(factors[1]).isCloseTo(factors[0], withinPercentage(1e-5));
        assertThat(factors[2]).isCloseTo(4.5, withinPercentage(1.5));
        double[] middle = found.shape(0).at(LENGTH / 2, 0.5, 0.5);
        double[] tip = found.shape(0).at(LENGTH, 0.5, 0.5);
        assertThat(Math.hypot(middle[1], middle[2]) / Math.hypot(tip[1], tip[2]))
                .isCloseTo(1 - Math.cos(Math.PI / 4), within(2e-3));
        assertThat(found.shape(0).max()).isOne();
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-40, 1e25})
    void theSizeOfTheLoadOnlyScalesTheFactor(double size) {
        Solid column = column(LINEAR, 1.6).traction("xmax", -size * EULER, 0, 0);

        assertThat(column.buckling(CEED, 1).loadFactors()[0]).isCloseTo(1 / size, withinPercentage(0.2));
    }

    @Test
    void aRigidMotionOfTheSupportsDoesNotHideASmallLoadOrASmallShortening() {
        Solid turned = column(LINEAR, 1.6)
                .fix("xmin", (_, y, _) -> 0.3 - 0.01 * y, (_, _, z) -> -0.02 * z, (_, y, _) -> 0.02 * y - 0.5)
                .traction("xmax", -1e-9 * EULER, 0, 0);
        Solid shortened = column(LINEAR, 1.6).fixComponent("xmin", 0, 1e4).fixComponent("xmax", 0, 1e4 - 1e-5);

        assertThat(turned.buckling(CEED, 1).loadFactors()[0]).isCloseTo(1e9, withinPercentage(0.2));
        assertThat(shortened.buckling(CEED, 1).loadFactors()[0])
                .isCloseTo(4 * EULER * LENGTH / YOUNG / 1e-5, withinPercentage(0.5));
    }

    @Test
    @Tag("extended")
    void aFixedDisplacementIsALoadForAnyLaw() {
        Material saintVenant =
                Material.hyperelastic(new StabilityTest.Modulus(YOUNG), (m, strain) -> strain.times(m.young()));
        // An end that is held along the axis cannot turn, which makes Euler's load 4 times a cantilever's.
        Solid column = column(saintVenant, 1.6).fixComponent("xmax", 0, -0.3);

        assertThat(column.buckling(CEED, 1).loadFactors()[0])
                .isCloseTo(4 * EULER * LENGTH / YOUNG / 0.3, withinPercentage(0.5));
    }

    @Test
    void tensionAndARigidMotionHaveNoFactorAndNoLoadIsRefused() {
        Solid pulled = column(Material.linear(YOUNG, 0.3), 1.6).traction("xmax", 3, 0, 0);
        Solid moved = column(LINEAR, 1.6).fixComponent("xmin", 1, 0.7);

        assertThat(pulled.buckling(CEED, 2).loadFactors()).isEmpty();
        assertThat(moved.buckling(CEED, 2).loadFactors()).isEmpty();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> column(LINEAR, 1.6).buckling(CEED, 1))
                .withMessageContaining("Add a load");
    }

    /** Prandtl's load is 4.013 sqrt(E I G J) / L^2. The reversed load has the same factor, with the opposite sign. */
    @Test
    @Tag("slow")
    void aDeepCantileverBucklesSidewaysAtPrandtlsLoad() {
        double thickness = 0.4;
        double torsion = 2 * Math.pow(thickness, 3) / 3 * (1 - 0.63 * thickness / 2);
        double prandtl = 4.013 * Math.sqrt(YOUNG * 2 * Math.pow(thickness, 3) / 12 * YOUNG / 2 * torsion) / 400;
        Solid beam = Solid.on(bar(8, 20, thickness, 2), 3, LINEAR)
                .clamp("xmin")
                .traction("xmax", 0, 0, -prandtl / (2 * thickness));

        // The clamp keeps the section from warping, for which this is Timoshenko's correction.
        double warping = Math.sqrt(2 * Math.pow(2 * thickness, 3) / 144 / torsion) / 20;
        assertThat(beam.buckling(CEED, 1).loadFactors()[0])
                .isCloseTo(1 / Math.pow(1 - warping, 2), withinPercentage(2));
    }

    /** A pressure that kept its direction would need 4 E I / R^3. */
    @Test
    @Tag("extended")
    void aPressureFollowsTheSurfaceOfALinearRing() {
        assertThat(ring(LINEAR, 1).buckling(CEED, 2).loadFactors()[0]).isCloseTo(1, withinPercentage(2));
    }

    @Test
    @Tag("slow")
    void aPartlyFollowingEndLoadHasItsOwnFactorAndAWhollyFollowingOneIsRefused() {
        // If a share s of the load follows the end, the column buckles at cos(k L) = -s / (1 - s).
        Solid partly = column(LINEAR, 1).traction("xmax", -0.7 * EULER, 0, 0).pressure("xmax", 0.3 * EULER);

        Buckling found = partly.buckling(CEED, 2);

        double expected = Math.pow(Math.acos(-0.3 / 0.7) / (Math.PI / 2), 2);
        assertThat(found.loadFactors()).containsExactly(new double[] {expected, expected}, within(0.005 * expected));
        double[] first = found.shape(0).at(LENGTH, 0.5, 0.5);
        double[] second = found.shape(1).at(LENGTH, 0.5, 0.5);
        assertThat(Math.abs(first[1] * second[2] - first[2] * second[1])).isGreaterThan(0.9);
        assertThatThrownBy(() -> column(LINEAR, 1.6).pressure("xmax", EULER).buckling(CEED, 2))
                .isInstanceOf(ConvergenceException.class)
                .hasMessageContaining("may flutter");
    }
}
