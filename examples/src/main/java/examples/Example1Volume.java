package examples;

import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.INTERP;
import static dev.jceed.Eval.NONE;
import static dev.jceed.Eval.WEIGHT;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Gallery;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.Locale;

/**
 * The volume of a curved mesh, from the mass operator.
 *
 * <p>The basis functions sum to one, so the entries of M 1 sum to the integral of 1. M is never a matrix: a restriction
 * gathers each element's nodes, a basis evaluates them at quadrature points, and a QFunction is the physics there.
 *
 * <p>The domain is a quarter of the ring between radii 1 and 2. In 3D it is one unit thick, and in 1D only a radius is
 * left.
 */
public final class Example1Volume {
    private static final int DEGREE = 4;

    private Example1Volume() {}

    public static void main(String[] arguments) {
        try (Ceed ceed = arguments.length == 0 ? Ceed.open() : Ceed.open(arguments[0])) {
            for (int dimension = 1; dimension <= 3; dimension++) {
                double own = volume(ceed, dimension, 5, measure(dimension), mass());
                // The gallery has the same two QFunctions, with the same field names.
                double gallery = volume(ceed, dimension, 5, Gallery.massBuild(dimension), Gallery.mass(1));
                double exact = dimension == 1 ? 1 : 0.75 * Math.PI;
                System.out.printf(
                        Locale.ROOT,
                        "%dD: volume %.12f, by the gallery %.12f, exact %.12f%n",
                        dimension,
                        own,
                        gallery,
                        exact);
            }
        }
    }

    /** The share of the volume that belongs to a point. It is computed once, and every apply reads it. */
    static QFunction measure(int dimension) {
        return QFunction.named("measure")
                .input("dx", dimension * dimension, GRAD)
                .input("weights", 1, WEIGHT)
                .output("qdata", 1, NONE)
                // The dimension is captured, so it is a constant, and only one case reaches the kernel.
                .body((dx, weights, qdata) -> qdata[0] = weights[0]
                        * switch (dimension) {
                            case 1 -> dx[0];
                            case 2 -> dx[0] * dx[3] - dx[1] * dx[2];
                            default ->
                                dx[0] * (dx[4] * dx[8] - dx[5] * dx[7])
                                        + dx[1] * (dx[5] * dx[6] - dx[3] * dx[8])
                                        + dx[2] * (dx[3] * dx[7] - dx[4] * dx[6]);
                        });
    }

    static QFunction mass() {
        return QFunction.named("mass")
                .input("u", 1, INTERP)
                .input("qdata", 1, NONE)
                .output("v", 1, INTERP)
                .body((u, qdata, v) -> v[0] = qdata[0] * u[0]);
    }

    /** The volume of a mesh with so many cells in each direction. */
    static double volume(Ceed ceed, int dimension, int cells, QFunction measure, QFunction mass) {
        Basis basis = Basis.lagrange(dimension, DEGREE, Quadrature.gauss(DEGREE + 2));
        int elements = (int) Math.pow(cells, dimension);
        int side = cells * DEGREE + 1;
        int nodeCount = (int) Math.pow(side, dimension);

        // Nodes form a lattice, x fastest. Neighbours list the same numbers, which is all that joins them.
        int[] numbers = new int[elements * basis.nodeCount()];
        double[] coordinates = new double[nodeCount * dimension];
        double[] reference = basis.nodes1d();
        for (int entry = 0; entry < numbers.length; entry++) {
            int element = entry / basis.nodeCount();
            int node = entry % basis.nodeCount();
            double[] unit = new double[3];
            for (int d = 0, stride = 1; d < dimension; d++, stride *= side) {
                numbers[entry] += stride * (element % cells * DEGREE + node % (DEGREE + 1));
                unit[d] = (element % cells + (reference[node % (DEGREE + 1)] + 1) / 2) / cells;
                element /= cells;
                node /= DEGREE + 1;
            }
            System.arraycopy(bend(unit), 0, coordinates, numbers[entry] * dimension, dimension);
        }
        Restriction positions = Restriction.interleaved(basis.nodeCount(), dimension, nodeCount, numbers);
        Restriction scalars = Restriction.interleaved(basis.nodeCount(), 1, nodeCount, numbers);
        Restriction points = Restriction.pointData(elements, basis.pointCount(), 1);

        // So far nothing needed a backend. What follows holds device memory, and goes when the arena closes.
        try (Arena arena = Arena.ofConfined()) {
            CeedVector qdata = ceed.vector(points, arena);
            ceed.operator(measure)
                    .active("dx", positions, basis)
                    .weights("weights", basis)
                    .active("qdata", points)
                    .build(arena)
                    .apply(ceed.vector(coordinates, arena), qdata);

            // Active fields are the arguments of apply. A passive one brings its own vector.
            Operator operator = ceed.operator(mass)
                    .active("u", scalars, basis)
                    .passive("qdata", points, qdata)
                    .active("v", scalars, basis)
                    .build(arena);
            CeedVector ones = ceed.vector(scalars, arena);
            CeedVector shares = ceed.vector(scalars, arena);
            ones.fill(1);
            operator.apply(ones, shares);
            return Arrays.stream(shares.toArray()).sum();
        }
    }

    /** From the unit cube to the quarter ring. The cells are unequal along the radius too. */
    private static double[] bend(double[] unit) {
        double radius = Math.pow(2, unit[0]);
        double angle = unit[1] * Math.PI / 2;
        return new double[] {radius * Math.cos(angle), radius * Math.sin(angle), unit[2]};
    }
}
