package dev.jceed.fem;

import dev.jceed.Ceed;
import java.nio.file.Path;

/** The bodies that several tests of solids share. */
final class Specimens {
    /** Lamé's constants are 3 and 2. */
    static final Material LINEAR = Material.linear(5.2, 0.3);

    static final Material NEO_HOOKEAN = Material.neoHookean(5.2, 0.3);

    private Specimens() {}

    /** A row of hexahedra along x. */
    static Mesh bar(int cells, double length, double width, double height) {
        return Mesh.box(CellShape.HEXAHEDRON, cells, 1, 1)
                .mapped(x -> new double[] {length * x[0], width * x[1], height * x[2]});
    }

    /** Has every kind of term, and no symmetry. The committed checkpoints are of this body, so it must never change. */
    static Solid bracket(Material material) {
        return Solid.on(bar(3, 3, 1.25, 0.75), 2, material)
                .clamp("xmin")
                .fixComponent("xmax", 1, 0.05)
                .traction("xmax", 0.03, 0, -0.005)
                .pressure("zmax", 0.002)
                .gravity(0, 0.001, -0.002)
                .probe("tip", 3, 0.5, 0.25);
    }

    /** The committed checkpoints are at its step 2. */
    static Analysis swing(Solid solid, int steps) {
        return solid.dynamic(0.5 * steps, steps)
                .fixedFactor(t -> t * t / 4)
                .spectralRadius(0.75)
                .damping(0.125);
    }

    static Deformation finish(Simulation run) {
        while (!run.isFinished()) {
            run.advance();
        }
        return run.state();
    }

    static Deformation finish(Analysis analysis, Ceed ceed, Path checkpoint) {
        try (Simulation run = analysis.resume(ceed, checkpoint)) {
            return finish(run);
        }
    }
}
