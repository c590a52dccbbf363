package outside;

import dev.jceed.Ceed;
import dev.jceed.fem.CellShape;
import dev.jceed.fem.Dirichlet;
import dev.jceed.fem.Form;
import dev.jceed.fem.LinearProblem;
import dev.jceed.fem.Mesh;
import dev.jceed.fem.Space;
import dev.jceed.fem.SpatialFunction;

/** Solves -div(k grad u) + c u = f for a u that the space holds. */
public class Main {
    record Medium(double k, double c) {}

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
            System.out.println((error < 1e-10 ? "solved" : "wrong by " + error) + ", and knows "
                    + Ceed.backends().stream().map(backend -> backend.resource()).sorted().toList());
        }
    }
}
