package examples;

import dev.jceed.Ceed;
import dev.jceed.fem.CellShape;
import dev.jceed.fem.Dirichlet;
import dev.jceed.fem.Field;
import dev.jceed.fem.Form;
import dev.jceed.fem.LinearProblem;
import dev.jceed.fem.Mesh;
import dev.jceed.fem.Ranks;
import dev.jceed.fem.Space;
import dev.jceed.fem.Vtu;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/**
 * Steady heat in a quarter of a pipe's wall, from a mesh to a file for ParaView: -div(k grad u) = 0.
 *
 * <p>The conductivity k = r^2 grows with the radius. The inside, r = 1, is held at 100 degrees, and the outside, r = 2,
 * loses heat to air of 20 degrees at the rate 20 (u - 20). The exact solution is 100 / r^2.
 */
public final class Example5Heat {
    private static final double AIR = 20;

    private Example5Heat() {}

    /** Takes a resource, and then the file to write. */
    public static void main(String[] arguments) throws IOException {
        try (Ceed ceed = arguments.length == 0 ? Ceed.open() : Ceed.open(arguments[0])) {
            Field u = temperature(ceed);
            // Under mpirun, all ranks find the value together, and one prints it.
            double found = u.at(0.9, 1.2)[0];
            if (Ranks.world().rank() == 0) {
                System.out.printf(Locale.ROOT, "%.4f degrees at r = 1.5, exact %.4f%n", found, 100 / 2.25);
            }
            if (arguments.length > 1) {
                Vtu.of("temperature", u).write(Path.of(arguments[1]));
            }
        }
    }

    static Field temperature(Ceed ceed) {
        // The sides of the box keep their names when it is bent: xmin is the inside, and xmax the outside.
        Mesh mesh = Mesh.box(CellShape.QUADRILATERAL, 8, 32).secondOrder().mapped(x -> {
            double angle = x[1] * Math.PI / 2;
            return new double[] {(1 + x[0]) * Math.cos(angle), (1 + x[0]) * Math.sin(angle)};
        });
        Space space = Space.scalar(mesh, 4);

        // A term says what multiplies the test function and its gradient at one point. It becomes part of a kernel.
        Form conduction = Form.on(space)
                .cells(p -> {
                    double k = p.x() * p.x() + p.y() * p.y();
                    p.timesTestGradient(0, k * p.gradient(0));
                    p.timesTestGradient(1, k * p.gradient(1));
                })
                .boundary("xmax", p -> p.timesTest(20 * p.value()));
        Form load = Form.on(space).boundary("xmax", p -> p.timesTest(20 * AIR));
        Dirichlet inside = Dirichlet.on(space).withFixed("xmin", 100);

        return LinearProblem.of(conduction, load, inside).solve(ceed).field();
    }
}
