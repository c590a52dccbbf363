package dev.jceed.fem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.jceed.Ceed;
import dev.jceed.fem.Laws.Moduli;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Solids whose laws are functions of eigenvalues. */
class EigenvalueLawsTest {
    @Test
    @Tag("slow")
    void aHenckyBeamHasTheLinearLawsFirstFrequency() {
        Mesh mesh = Mesh.read(Path.of("../examples/meshes/beam.msh"));
        Material hencky = Laws.hencky(new Moduli(1000 * 0.3 / (1.3 * 0.4), 1000 / 2.6, 0));
        try (Ceed ceed = Ceed.open("/cpu/self")) {
            assertThat(firstFrequency(ceed, Solid.on(mesh, 2, hencky).clamp("left")))
                    .isCloseTo(0.051, within(1e-4))
                    .isCloseTo(
                            firstFrequency(
                                    ceed,
                                    Solid.on(mesh, 2, Material.linear(1000, 0.3))
                                            .clamp("left")),
                            withinPercentage(1e-6));
        }
    }

    @Test
    @Tag("slow")
    void ogdenAndASplitHaveTheLinearLawsFirstFrequency() {
        Mesh mesh = Specimens.bar(2, 3, 1.25, 0.75);
        try (Ceed ceed = Ceed.open("/cpu/self")) {
            double linear =
                    firstFrequency(ceed, Solid.on(mesh, 1, Specimens.LINEAR).clamp("xmin"));
            for (Material law : List.of(Laws.ogden(Laws.MODULI), Laws.split(Laws.MODULI))) {
                assertThat(firstFrequency(ceed, Solid.on(mesh, 1, law).clamp("xmin")))
                        .isCloseTo(linear, withinPercentage(1e-6));
            }
        }
    }

    private static double firstFrequency(Ceed ceed, Solid solid) {
        return solid.modes(ceed, 1).frequencies()[0];
    }

    /** Two of the three stretches are equal throughout. */
    @Test
    @Tag("slow")
    void aHenckyBarStretchesAsItsClosedFormSays() {
        try (Ceed ceed = Ceed.open("/cpu/self")) {
            Deformation pulled = Solid.on(Specimens.bar(1, 2, 1, 1), 1, Laws.hencky(Laws.MODULI))
                    .fixComponent("xmin", 0, 0)
                    .fixComponent("ymin", 1, 0)
                    .fixComponent("zmin", 2, 0)
                    .fixComponent("xmax", 0, 1)
                    .solve(ceed);

            assertThat(pulled.reaction("xmax")[0]).isCloseTo(5.2 * Math.log(1.5) / 1.5, within(1e-7));
            assertThat(pulled.strainEnergy()).isCloseTo(5.2 * Math.pow(Math.log(1.5), 2), within(1e-7));
        }
    }
}
