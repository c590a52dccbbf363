package dev.jceed.conformance;

import static dev.jceed.conformance.Numbers.assertClose;
import static dev.jceed.conformance.Numbers.dot;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Gallery;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import dev.jceed.testing.BackendTest;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** The gallery's operators on meshes of simplices, against integrals in closed form. */
class SimplexOperatorsTest {
    private final Random random = new Random(8);

    @BackendTest
    @Tag("t510")
    @Tag("t511")
    void theMassOfTwelveQuadraticTrianglesIntegratesProductsAndSumsToTheArea(Ceed ceed) {
        Space space = new Space(ceed, 2, 2);
        double[] ones = Entries.filled(space.mesh.nodeCount(), 1);

        assertThat(space.nodes.elementCount()).isEqualTo(12);
        assertThat(space.mesh.nodeCount()).isEqualTo(7 * 5);
        assertClose("the area", dot(ones, space.apply(space.mass(space.nodes), ones)), 1);
        assertMass(space, space.nodes, ones);
    }

    @BackendTest
    @Tag("t581")
    void flipsTurnTheMassMatrixIntoThatOfNodesWithOtherSigns(Ceed ceed) {
        Space space = new Space(ceed, 2, 2);
        double[] signs = signs(space);
        int[] numbers = space.mesh.numbers();
        boolean[] flips = new boolean[numbers.length];
        for (int i = 0; i < flips.length; i++) {
            flips[i] = signs[numbers[i]] < 0;
        }

        assertMass(space, space.nodes.oriented(flips), signs);
    }

    @BackendTest
    @Tag("t582")
    void rowsUndoSwapsInTheTableAndChangeSigns(Ceed ceed) {
        Space space = new Space(ceed, 2, 2);
        double[] signs = signs(space);
        int[] numbers = space.mesh.numbers();
        int[] swapped = new int[numbers.length];
        byte[] rows = new byte[3 * numbers.length];
        for (int pair = 0; pair < numbers.length; pair += 2) {
            int swap = random.nextInt(2);
            for (int row = pair; row < pair + 2; row++) {
                int column = row ^ swap;
                swapped[column] = numbers[row];
                rows[3 * row + 1 + column - row] = (byte) signs[numbers[row]];
            }
        }

        assertMass(space, Restriction.blocked(6, 1, signs.length, swapped).curlOriented(rows), signs);
    }

    @BackendTest
    void trianglesUpToDegreeFourGiveTheExactMassAndStiffness(Ceed ceed) {
        assertExactUpToDegreeFour(ceed, 2);
    }

    @BackendTest
    void tetrahedraUpToDegreeFourGiveTheExactMassAndStiffness(Ceed ceed) {
        assertExactUpToDegreeFour(ceed, 3);
    }

    /** Degrees differ in nothing but the sizes of their tables, so a GPU takes the last alone. */
    private void assertExactUpToDegreeFour(Ceed ceed, int dimension) {
        for (int degree : Applied.compilesNothing(ceed) ? List.of(1, 2, 3, 4) : List.of(4)) {
            Space space = new Space(ceed, dimension, degree);
            Polynomial u = Polynomial.random(random, dimension, degree);
            Polynomial v = Polynomial.random(random, dimension, degree);
            double energy = IntStream.range(0, dimension)
                    .mapToDouble(d -> u.derivative(d).times(v.derivative(d)).overBox())
                    .sum();

            assertMass(space, space.nodes, Entries.filled(space.mesh.nodeCount(), 1));
            double[] result = space.apply(space.stiffness(), space.mesh.sample(u));
            assertClose("the stiffness at degree " + degree, dot(space.mesh.sample(v), result), energy);
        }
    }

    private double[] signs(Space space) {
        return Arrays.stream(Numbers.random(random, space.mesh.nodeCount()))
                .map(Math::signum)
                .toArray();
    }

    /** The restriction gathers each node times its sign. */
    private void assertMass(Space space, Restriction nodes, double[] signs) {
        Polynomial u = Polynomial.random(random, space.basis.dimension(), space.basis.degree());
        Polynomial v = Polynomial.random(random, space.basis.dimension(), space.basis.degree());

        double[] result = space.apply(space.mass(nodes), signed(space.mesh.sample(u), signs));

        assertClose(
                "the mass of the " + space.basis,
                dot(signed(space.mesh.sample(v), signs), result),
                u.times(v).overBox());
    }

    private static double[] signed(double[] values, double[] signs) {
        return IntStream.range(0, values.length)
                .mapToDouble(i -> values[i] * signs[i])
                .toArray();
    }

    /** Continuous functions on a mesh whose coordinates are linear. */
    private static final class Space {
        private final Ceed ceed;
        private final Basis basis;
        private final Basis linear;
        private final UnitMesh mesh;
        private final UnitMesh vertices;
        private final Restriction nodes;

        Space(Ceed ceed, int dimension, int degree) {
            this.ceed = ceed;
            Quadrature rule = dimension == 2
                    ? Quadrature.triangleOfDegree(2 * degree)
                    : Quadrature.tetrahedronOfDegree(2 * degree);
            basis = dimension == 2 ? Basis.triangle(degree, rule) : Basis.tetrahedron(degree, rule);
            linear = dimension == 2 ? Basis.triangle(1, rule) : Basis.tetrahedron(1, rule);
            int[] cells = Arrays.copyOf(new int[] {3, 2, 2}, dimension);
            mesh = new UnitMesh(basis, cells);
            vertices = new UnitMesh(linear, cells);
            nodes = mesh.restriction(1);
        }

        Operator mass(Restriction restriction) {
            return withGeometry(Gallery.massBuild(basis.dimension()), 1, Gallery.mass(1))
                    .active("u", restriction, basis)
                    .active("v", restriction, basis)
                    .build();
        }

        Operator stiffness() {
            int dimension = basis.dimension();
            return withGeometry(
                            Gallery.poissonBuild(dimension),
                            dimension * (dimension + 1) / 2,
                            Gallery.poisson(dimension, 1))
                    .active("du", nodes, basis)
                    .active("dv", nodes, basis)
                    .build();
        }

        private Operator.Builder withGeometry(QFunction build, int size, QFunction physics) {
            Restriction points = Restriction.pointData(nodes.elementCount(), basis.pointCount(), size);
            CeedVector data = ceed.vector(points);
            ceed.operator(build)
                    .active("dx", vertices.restriction(basis.dimension()), linear)
                    .weights("weights", linear)
                    .active("qdata", points)
                    .build()
                    .apply(ceed.vector(vertices.coordinates()), data);
            return ceed.operator(physics).passive("qdata", points, data);
        }

        double[] apply(Operator operator, double[] values) {
            Applied.assertKeepsItsTier(ceed, operator.plan());
            CeedVector result = ceed.vector(nodes);
            operator.apply(ceed.vector(values), result);
            return result.toArray();
        }
    }
}
