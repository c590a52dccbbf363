package examples;

import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.WEIGHT;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Gallery;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import dev.jceed.VectorView;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.Locale;

/**
 * The surface of a curved mesh, from the diffusion operator, with no list of boundary faces.
 *
 * <p>A coordinate has no Laplacian. So the diffusion operator, applied to the positions, leaves only the boundary term:
 * at each node the integral of its basis function times the outward normal. That is zero inside, and on the boundary
 * its length is the node's share of the surface.
 *
 * <p>The domain is a hollow torus, whose tube has radii 1 and 2. In 2D it is the tube's cross-section, a ring, and in
 * 1D one radius of that, whose surface is its two ends.
 */
public final class Example2Surface {
    private static final int DEGREE = 4;
    private static final double AXIS = 3;

    private Example2Surface() {}

    public static void main(String[] arguments) {
        try (Ceed ceed = arguments.length == 0 ? Ceed.open() : Ceed.open(arguments[0])) {
            double[] exact = {2, 6 * Math.PI, 12 * Math.PI * Math.PI * AXIS};
            for (int dimension = 1; dimension <= 3; dimension++) {
                Mesh mesh = new Mesh(dimension, 8);
                System.out.printf(
                        Locale.ROOT,
                        "%dD: surface %.9f, by the gallery %.9f, exact %.9f%n",
                        dimension,
                        surface(ceed, mesh),
                        surfaceByGallery(ceed, mesh),
                        exact[dimension - 1]);
            }
        }
    }

    /** With one lambda that finds the geometry as it goes. Nothing is stored at the points. */
    static double surface(Ceed ceed, Mesh mesh) {
        int n = mesh.basis.dimension();
        QFunction diffusion = QFunction.named("diffusion")
                .input("du", n * n, GRAD)
                .input("dx", n * n, GRAD)
                .input("weights", 1, WEIGHT)
                .output("dv", n * n, GRAD)
                // A gradient's slots are [reference direction][component].
                .body((du, dx, weights, dv) -> {
                    double[][] cofactor = cofactors(dx, n);
                    double determinant = 0;
                    for (int k = 0; k < n; k++) {
                        determinant += dx[k] * cofactor[0][k];
                    }
                    for (int r = 0; r < n; r++) {
                        for (int s = 0; s < n; s++) {
                            double metric = 0;
                            for (int k = 0; k < n; k++) {
                                metric += cofactor[r][k] * cofactor[s][k];
                            }
                            for (int c = 0; c < n; c++) {
                                dv[r * n + c] += weights[0] / determinant * metric * du[s * n + c];
                            }
                        }
                    }
                });
        try (Arena arena = Arena.ofConfined()) {
            CeedVector positions = ceed.vector(mesh.coordinates, arena);
            Operator operator = ceed.operator(diffusion)
                    .active("du", mesh.nodes, mesh.basis)
                    .passive("dx", mesh.nodes, mesh.basis, positions)
                    .weights("weights", mesh.basis)
                    .active("dv", mesh.nodes, mesh.basis)
                    .build(arena);
            return sumOfLengths(operator, positions, ceed.vector(mesh.nodes, arena), n);
        }
    }

    /** Physics may call methods and make arrays. They are traced away, and the loops unroll. */
    private static double[][] cofactors(double[] dx, int n) {
        if (n < 3) {
            return n == 1 ? new double[][] {{1}} : new double[][] {{dx[3], -dx[2]}, {-dx[1], dx[0]}};
        }
        double[][] cofactor = new double[3][3];
        for (int r = 0; r < 3; r++) {
            int a = 3 * ((r + 1) % 3);
            int b = 3 * ((r + 2) % 3);
            cofactor[r][0] = dx[a + 1] * dx[b + 2] - dx[a + 2] * dx[b + 1];
            cofactor[r][1] = dx[a + 2] * dx[b] - dx[a] * dx[b + 2];
            cofactor[r][2] = dx[a] * dx[b + 1] - dx[a + 1] * dx[b];
        }
        return cofactor;
    }

    /** With the gallery's pair, which stores the symmetric metric at each point. */
    static double surfaceByGallery(Ceed ceed, Mesh mesh) {
        int n = mesh.basis.dimension();
        Restriction points = Restriction.pointData(mesh.nodes.elementCount(), mesh.basis.pointCount(), n * (n + 1) / 2);
        try (Arena arena = Arena.ofConfined()) {
            CeedVector positions = ceed.vector(mesh.coordinates, arena);
            CeedVector metric = ceed.vector(points, arena);
            ceed.operator(Gallery.poissonBuild(n))
                    .active("dx", mesh.nodes, mesh.basis)
                    .weights("weights", mesh.basis)
                    .active("qdata", points)
                    .build(arena)
                    .apply(positions, metric);
            Operator operator = ceed.operator(Gallery.poisson(n, n))
                    .active("du", mesh.nodes, mesh.basis)
                    .passive("qdata", points, metric)
                    .active("dv", mesh.nodes, mesh.basis)
                    .build(arena);
            return sumOfLengths(operator, positions, ceed.vector(mesh.nodes, arena), n);
        }
    }

    private static double sumOfLengths(Operator diffusion, CeedVector positions, CeedVector normals, int n) {
        diffusion.apply(positions, normals);
        // The apply is only queued. A view waits for it, and is the host's way into the vector.
        try (VectorView view = normals.read()) {
            double sum = 0;
            for (long first = 0; first < view.length(); first += n) {
                double length = 0;
                for (int c = 0; c < n; c++) {
                    length = Math.hypot(length, view.get(first + c));
                }
                sum += length;
            }
            return sum;
        }
    }

    /** The positions of the nodes, with the restriction and the basis that read them. */
    static final class Mesh {
        private final Basis basis;
        private final Restriction nodes;
        private final double[] coordinates;

        /** Two cells across the wall, and so many around each circle, where the last one joins the first. */
        Mesh(int dimension, int around) {
            basis = Basis.lagrange(dimension, DEGREE, Quadrature.gauss(DEGREE + 2));
            int[] cells = Arrays.copyOf(new int[] {2, around, around}, dimension);
            int[] sides = Arrays.copyOf(new int[] {2 * DEGREE + 1, around * DEGREE, around * DEGREE}, dimension);
            int nodeCount = Arrays.stream(sides).reduce(1, Math::multiplyExact);
            int[] numbers = new int[Arrays.stream(cells).reduce(basis.nodeCount(), Math::multiplyExact)];
            coordinates = new double[nodeCount * dimension];
            double[] reference = basis.nodes1d();
            for (int entry = 0; entry < numbers.length; entry++) {
                double[] unit = new double[3];
                for (int d = 0, e = entry / basis.nodeCount(), node = entry, stride = 1; d < dimension; d++) {
                    int cell = e % cells[d];
                    int step = node % (DEGREE + 1);
                    numbers[entry] += stride * ((cell * DEGREE + step) % sides[d]);
                    unit[d] = (cell + (reference[step] + 1) / 2) / cells[d];
                    e /= cells[d];
                    node /= DEGREE + 1;
                    stride *= sides[d];
                }
                double radius = Math.pow(2, unit[0]);
                double fromAxis = AXIS + radius * Math.cos(2 * Math.PI * unit[1]);
                double[] position = {
                    fromAxis * Math.cos(2 * Math.PI * unit[2]),
                    radius * Math.sin(2 * Math.PI * unit[1]),
                    fromAxis * Math.sin(2 * Math.PI * unit[2])
                };
                System.arraycopy(position, 0, coordinates, numbers[entry] * dimension, dimension);
            }
            nodes = Restriction.interleaved(basis.nodeCount(), dimension, nodeCount, numbers);
        }
    }
}
