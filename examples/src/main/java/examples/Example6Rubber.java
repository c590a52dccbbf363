package examples;

import dev.jceed.Ceed;
import dev.jceed.fem.CellShape;
import dev.jceed.fem.Deformation;
import dev.jceed.fem.Material;
import dev.jceed.fem.Mesh;
import dev.jceed.fem.Ranks;
import dev.jceed.fem.Solid;
import dev.jceed.fem.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/**
 * A rubber block that is pulled to one and a half times its length and twisted, with a material law of our own.
 *
 * <p>The Mooney-Rivlin energy is W = mu1/2 (I1 - 3) + mu2/2 (I2 - 3) - (mu1 + 2 mu2) ln J + lambda/2 (ln J)^2, where I1 and
 * I2 are invariants of C = I + 2 E. We write only its stress. jceed derives the Jacobian for Newton and multigrid.
 */
public final class Example6Rubber {
    record Rubber(double mu1, double mu2, double lambda) {}

    /** S = dW/dE, with the terms of size 1 cancelled on paper, so that a small strain keeps its digits. */
    static final Material MOONEY_RIVLIN = Material.hyperelastic(new Rubber(0.3, 0.1, 4), (m, strain) -> {
        Tensor twice = strain.times(2);
        double logJ = Math.log1p(twice.determinantChange()) / 2;
        Tensor numerator = twice.times(m.mu1() + 2 * m.mu2()).plusIdentity(m.lambda() * logJ);
        return twice.plusIdentity(1)
                .inverse()
                .times(numerator)
                .minus(twice.plusIdentity(-twice.trace()).times(m.mu2()));
    });

    private Example6Rubber() {}

    /** Takes a resource, and then the file to write. */
    public static void main(String[] arguments) throws IOException {
        try (Ceed ceed = arguments.length == 0 ? Ceed.open() : Ceed.open(arguments[0])) {
            Deformation end = twisted(ceed, 4);
            if (Ranks.world().rank() == 0) {
                System.out.printf(
                        Locale.ROOT, "force %.4f, energy %.4f%n", end.reaction("xmax")[0], end.strainEnergy());
            }
            if (arguments.length > 1) {
                end.vtu().write(Path.of(arguments[1]));
            }
        }
    }

    static Deformation twisted(Ceed ceed, int cells) {
        Mesh block = Mesh.box(CellShape.HEXAHEDRON, 2 * cells, cells, cells)
                .mapped(x -> new double[] {2 * x[0], x[1] - 0.5, x[2] - 0.5});
        double cos = Math.cos(Math.PI / 4);
        double sin = Math.sin(Math.PI / 4);
        return Solid.on(block, 2, MOONEY_RIVLIN)
                .clamp("xmin")
                .fix("xmax", (_, _, _) -> 1, (_, y, z) -> cos * y - sin * z - y, (_, y, z) -> sin * y + cos * z - z)
                .solve(ceed);
    }
}
