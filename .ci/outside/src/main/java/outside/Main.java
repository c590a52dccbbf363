package outside;

import dev.jceed.Ceed;
import dev.jceed.fem.CellShape;
import dev.jceed.fem.Dirichlet;
import dev.jceed.fem.Form;
import dev.jceed.fem.LinearProblem;
import dev.jceed.fem.Material;
import dev.jceed.fem.Mesh;
import dev.jceed.fem.Solid;
import dev.jceed.fem.Space;
import dev.jceed.fem.SpatialFunction;

/** Solves -div(k grad u) + c u = f for a u that the space holds, and stretches a cube of a user's material. */
public class Main {
    record Medium(double k, double c) {}

    record Modulus(double shear) {}

    /** Its kernels run classes from packages that jceed-fem must open for them. */
    static double errorOfStretch(Ceed ceed) {
        Material law = Material.smallStrain(new Modulus(3), (m, strain) -> strain.mapEigenvalues(e -> 2 * m.shear() * e));
        Solid cube = Solid.on(Mesh.box(CellShape.HEXAHEDRON, 1, 1, 1), 1, law).clamp("xmin");
        return Math.abs(cube.traction("xmax", 0.06, 0, 0).solve(ceed).maxDisplacement() - 0.01);
    }

    public static void main(String[] arguments) {
        SpatialFunction exact = (x, y, z) -> x * x + 2 * x * y - z;
        Space space = Space.scalar(Mesh.box(CellShape.HEXAHEDRON, 3, 2, 4), 2);
        Form matrix = Form.on(space).cells(new Medium(1.5, 4), (medium, p) -> {
            p.timesTest(medium.c() * p.value());
            for (int d = 0; d < 3; d++) {
                p.timesTestGradient(d, medium.k() * p.gradient(d));
            }
        });
        Form load = Form.on(space).cells(p -> p.timesTest(-3 + 4 * (p.x() * p.x() + 2 * p.x() * p.y() - p.z())));
        try (Ceed ceed = Ceed.open("/cpu/self")) {
            double error = LinearProblem.of(matrix, load, Dirichlet.on(space).withFixed("boundary", exact))
                    .tolerance(1e-12)
                    .solve(ceed)
                    .field()
                    .l2Error(exact);
            error += errorOfStretch(ceed);
            System.out.println((error < 1e-10 ? "solved" : "wrong by " + error) + ", and knows "
                    + Ceed.backends().stream().map(backend -> backend.resource()).sorted().toList());
        }
    }
}
