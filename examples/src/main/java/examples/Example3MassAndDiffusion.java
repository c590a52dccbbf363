package examples;

import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.INTERP;
import static dev.jceed.Eval.WEIGHT;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.Locale;

/**
 * Mass and diffusion in one lambda, which becomes one kernel, with coefficients that change without recompiling.
 *
 * <p>With A = a M + b K, the product u . A u is the integral of a u^2 + b |grad u|^2. That gives the volume of example
 * 1's quarter ring twice: for u = 1 and a = 1, whatever b is, and for u = x with a = 0 and b = 1.
 */
public final class Example3MassAndDiffusion {
    private static final int DEGREE = 4;

    /** A record's components are parameters: arguments of the kernel, not constants in it. */
    record Coefficients(double mass, double diffusion) {}

    record Volumes(double byMass, double byDiffusion) {}

    private Example3MassAndDiffusion() {}

    public static void main(String[] arguments) {
        try (Ceed ceed = arguments.length == 0 ? Ceed.open() : Ceed.open(arguments[0])) {
            for (int dimension = 1; dimension <= 3; dimension++) {
                Volumes volumes = volumes(ceed, dimension, 5);
                System.out.printf(
                        Locale.ROOT,
                        "%dD: volume %.12f, by diffusion %.12f, exact %.12f%n",
                        dimension,
                        volumes.byMass(),
                        volumes.byDiffusion(),
                        dimension == 1 ? 1 : 0.75 * Math.PI);
            }
        }
    }

    /** One vector is read twice, as a value and as a gradient, and both outputs are summed into one. */
    private static QFunction massAndDiffusion(int n) {
        return QFunction.named("mass and diffusion")
                .parameters(new Coefficients(1, 1))
                .input("u", 1, INTERP)
                .input("du", n, GRAD)
                .input("dx", n * n, GRAD)
                .input("weights", 1, WEIGHT)
                .output("v", 1, INTERP)
                .output("dv", n, GRAD)
                .body((k, u, du, dx, weights, v, dv) -> {
                    // The metric g = dx dx^T, with the identity in the directions that the mesh lacks.
                    double[][] g = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
                    for (int r = 0; r < n; r++) {
                        for (int s = 0; s < n; s++) {
                            g[r][s] = 0;
                            for (int c = 0; c < n; c++) {
                                g[r][s] += dx[r * n + c] * dx[s * n + c];
                            }
                        }
                    }
                    double determinant =
                            g[0][0] * cofactor(g, 0, 0) + g[0][1] * cofactor(g, 0, 1) + g[0][2] * cofactor(g, 0, 2);
                    double volume = weights[0] * Math.sqrt(determinant);
                    v[0] = k.mass() * volume * u[0];
                    for (int r = 0; r < n; r++) {
                        for (int s = 0; s < n; s++) {
                            dv[r] += k.diffusion() * volume / determinant * cofactor(g, r, s) * du[s];
                        }
                    }
                });
    }

    private static double cofactor(double[][] g, int r, int s) {
        double[] a = g[(r + 1) % 3];
        double[] b = g[(r + 2) % 3];
        return a[(s + 1) % 3] * b[(s + 2) % 3] - a[(s + 2) % 3] * b[(s + 1) % 3];
    }

    /** The mesh is one row of cells, which follows the arc or, in 1D, the radius. */
    static Volumes volumes(Ceed ceed, int dimension, int cells) {
        Basis basis = Basis.lagrange(dimension, DEGREE, Quadrature.gauss(DEGREE + 2));
        int side = DEGREE + 1;
        int section = basis.nodeCount() / side;
        int nodeCount = (cells * DEGREE + 1) * section;
        int[] numbers = new int[cells * basis.nodeCount()];
        double[] coordinates = new double[dimension * nodeCount];
        double[] reference = basis.nodes1d();
        for (int entry = 0; entry < numbers.length; entry++) {
            int cell = entry / basis.nodeCount();
            int node = entry % basis.nodeCount();
            numbers[entry] = (cell * DEGREE + node % side) * section + node / side;
            double along = (cell + (reference[node % side] + 1) / 2) / cells;
            double radius = dimension == 1 ? Math.pow(2, along) : 1.5 + reference[node / side % side] / 2;
            double angle = dimension == 1 ? 0 : along * Math.PI / 2;
            double[] position = {radius * Math.cos(angle), radius * Math.sin(angle), reference[node / side / side] / 2};
            // Blocked: every x, then every y, then every z.
            for (int c = 0; c < dimension; c++) {
                coordinates[c * nodeCount + numbers[entry]] = position[c];
            }
        }
        Restriction positions = Restriction.blocked(basis.nodeCount(), dimension, nodeCount, numbers);
        Restriction scalars = Restriction.blocked(basis.nodeCount(), 1, nodeCount, numbers);

        try (Arena arena = Arena.ofConfined()) {
            Operator operator = ceed.operator(massAndDiffusion(dimension))
                    .active("u", scalars, basis)
                    .active("du", scalars, basis)
                    .passive("dx", positions, basis, ceed.vector(coordinates, arena))
                    .weights("weights", basis)
                    .active("v", scalars, basis)
                    .active("dv", scalars, basis)
                    .build(arena);
            CeedVector u = ceed.vector(scalars, arena);
            CeedVector v = ceed.vector(scalars, arena);

            u.fill(1);
            double byMass = energy(operator, u, v);

            operator.set("mass", 0.0);
            u.copyFrom(Arrays.copyOf(coordinates, nodeCount));
            return new Volumes(byMass, energy(operator, u, v));
        }
    }

    private static double energy(Operator operator, CeedVector u, CeedVector v) {
        operator.apply(u, v);
        return u.dot(v);
    }
}
