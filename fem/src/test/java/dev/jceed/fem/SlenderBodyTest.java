package dev.jceed.fem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.jceed.Ceed;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A body so slender that rounding hides its residuals gives the right answer, or none. */
class SlenderBodyTest {
    @AutoClose
    private static final Ceed CEED = Ceed.open("/cpu/self");

    /** Of length 1, and with a bending stiffness of its thickness squared, per unit of mass. */
    private static Solid beam(int cells, int degree, double slenderness) {
        return Solid.on(Specimens.bar(cells, 1, 1 / slenderness, 1 / slenderness), degree, Material.linear(12, 0));
    }

    @Test
    @Tag("extended")
    void aFrequencyThatRoundingHidesIsRefusedWithTheCauseAndTheCure() {
        assertThatThrownBy(() -> beam(4, 3, 30_000).clamp("xmin").modes(CEED, 1))
                .isInstanceOf(ConvergenceException.class)
                .hasMessageContainingAll("double precision", "very slender", "closer to cubes");
    }

    @Test
    @Tag("slow")
    void soIsThatOfAFreeBodyAndOfAFarMoreSlenderOne() {
        assertThatThrownBy(() -> beam(10, 3, 30_000).modes(CEED, 8)).hasMessageContaining("double precision");
        assertThatThrownBy(() -> beam(4, 3, 1e12).clamp("xmin").modes(CEED, 1))
                .hasMessageContaining("double precision");
    }

    @Test
    @Tag("slow")
    void aFrequencyIsFoundUnderAResidualOfRoundingIfTheCellsAreNearlyCubes() {
        double[] frequencies = beam(300, 2, 1000).clamp("xmin").modes(CEED, 1).frequencies();

        assertThat(frequencies[0]).isCloseTo(Math.pow(1.8751040687, 2) / 1000 / (2 * Math.PI), withinPercentage(1e-3));
    }

    @Test
    void aBeamThatIsBentByItsSupportsIsRefusedToo() {
        Analysis bent = beam(10, 3, 30_000)
                .clamp("xmin")
                .fixComponent("xmax", 2, 1e-3)
                .quasistatic(1)
                .maxLinearIterations(200);

        assertThatThrownBy(() -> bent.solve(CEED))
                .isInstanceOf(ConvergenceException.class)
                .hasMessageContainingAll("very flat cells", "closer to cubes");
    }

    @Test
    @Tag("extended")
    void aBucklingAnalysisOnVeryFlatCellsFailsWithTheCure() {
        Solid column = beam(10, 2, 1000).clamp("xmin").traction("xmax", -1, 0, 0);

        assertThatThrownBy(() -> column.buckling(CEED, 1))
                .isInstanceOf(ConvergenceException.class)
                .hasMessageContaining("closer to cubes");
    }

    @Test
    void modesThatRoundingStopsShortAreLogged() {
        Solid stub = beam(4, 3, 4).clamp("xmin");
        List<Vibrations> found = new ArrayList<>();

        assertThat(Warnings.during(() -> found.add(stub.modes(CEED, 1)))).isEmpty();
        assertThat(Warnings.during(() -> found.add(stub.modes(CEED, 1, 1e-16, (_, _) -> {}))))
                .singleElement()
                .asString()
                .startsWith("the eigensolver converged as far as rounding allows");
        assertThat(found.getLast().frequencies()[0])
                .isCloseTo(found.getFirst().frequencies()[0], withinPercentage(1e-6));
    }
}
