package dev.jceed.conformance;

import static dev.jceed.Eval.CURL;
import static dev.jceed.Eval.DIV;
import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.INTERP;
import static dev.jceed.conformance.Problem.U;
import static dev.jceed.conformance.Problem.V;

import dev.jceed.Basis;
import dev.jceed.Eval;
import dev.jceed.Quadrature;
import dev.jceed.conformance.Layout.Kind;
import java.util.Random;

/**
 * Operators with each kind of restriction and basis. A shape fixes what kernels are made from, and leaves the rest to
 * chance: the elements, the offsets and their layout, the orientations, and the tables of bases that are no tensors.
 */
enum OperatorShape {
    TRIANGLE,
    TETRAHEDRON,
    ORIENTED_TENSOR,
    CURL_ORIENTED_TENSOR,
    COPIES,
    HDIV_2D,
    HDIV_3D,
    HCURL_2D,
    HCURL_3D,
    USER_TENSOR,
    REPEATED_POINTS,
    MIXED,
    FACE;

    Problem draw(Random random, int elements) {
        Drawing draw = new Drawing(random, elements);
        return switch (this) {
            case TRIANGLE -> draw.triangle();
            case TETRAHEDRON -> draw.tetrahedron();
            case ORIENTED_TENSOR -> draw.orientedTensor();
            case CURL_ORIENTED_TENSOR -> draw.curlOrientedTensor();
            case COPIES -> draw.copies();
            case HDIV_2D -> draw.vectors(RandomBases.hdiv(random, 2, 8, 9), DIV, 3);
            case HDIV_3D -> draw.vectors(RandomBases.hdiv(random, 3, 15, 4), DIV, 2);
            case HCURL_2D -> draw.vectors(RandomBases.hcurl(random, 2, 8, 4), CURL, 3);
            case HCURL_3D -> draw.vectors(RandomBases.hcurl(random, 3, 20, 11), CURL, 2);
            case USER_TENSOR -> draw.userTensor();
            case REPEATED_POINTS -> draw.repeatedPoints();
            case MIXED -> draw.mixed();
            case FACE -> draw.face();
        };
    }

    private record Drawing(Random random, int elements) {
        Problem triangle() {
            Basis basis = Basis.triangle(2, Quadrature.triangleOfDegree(4));
            Layout nodes = nodes(basis, 2);
            return Problem.linear()
                    .reads(U, nodes, basis, INTERP, GRAD)
                    .reads("data", Layout.pointData(elements, basis.pointCount(), 2))
                    .weights(basis)
                    .writes(V, nodes, basis, INTERP, GRAD)
                    .writes("state", Layout.pointData(elements, basis.pointCount(), 2));
        }

        /** More nodes and more points than a block has threads. */
        Problem tetrahedron() {
            Basis basis = Basis.tetrahedron(8, Quadrature.tetrahedronOfDegree(11));
            return Problem.linear()
                    .reads(U, nodes(basis, 1), basis, GRAD)
                    .writes(V, Layout.random(random, Kind.STRIDED, elements, basis.nodeCount(), 1), basis, INTERP);
        }

        /** Swept fields, the corners of a multilinear one, and nodes that are the points. */
        Problem orientedTensor() {
            Basis basis = Basis.lagrange(3, 2, Quadrature.gauss(4));
            Basis corners = Basis.lagrange(3, 1, Quadrature.gauss(4));
            return Problem.linear()
                    .reads(U, nodes(basis, 2).oriented(random), basis, INTERP, GRAD)
                    .reads("corners", nodes(corners, 2).curlOriented(random), corners, GRAD)
                    .reads("data", nodes(64, 2).oriented(random))
                    .writes(V, nodes(basis, 2).oriented(random), basis, INTERP, GRAD)
                    .writes("other", nodes(basis, 2).curlOriented(random), basis, INTERP);
        }

        /** A field on its own nodes, which goes through no tile, beside one that is swept. */
        Problem curlOrientedTensor() {
            Basis basis = Basis.lagrange(2, 3, Quadrature.gaussLobatto(4));
            Basis lower = Basis.lagrange(2, 2, Quadrature.gaussLobatto(4));
            return Problem.linear()
                    .reads(U, nodes(basis, 2).curlOriented(random), basis, INTERP, GRAD)
                    .reads("lower", nodes(lower, 2).curlOriented(random), lower, INTERP)
                    .writes(V, nodes(basis, 2).curlOriented(random), basis, GRAD)
                    .writes("state", nodes(16, 2).curlOriented(random));
        }

        /** Restrictions that share their offsets, and differ in their orientation alone. */
        Problem copies() {
            Basis basis = RandomBases.h1(random, 2, 6, 4);
            Layout mixing = nodes(basis, 2).curlOriented(random);
            Layout flipping = mixing.oriented(random);
            return Problem.linear()
                    .reads(U, mixing.unsigned(), basis, INTERP)
                    .reads(U, mixing.unoriented(), basis, INTERP)
                    .reads(U, flipping, basis, INTERP)
                    .reads("data", nodes(4, 2).curlOriented(random))
                    .writes(V, mixing, basis, INTERP)
                    .writes(V, flipping.unsigned(), basis, INTERP)
                    .writes(V, mixing.unsigned(), basis, INTERP);
        }

        Problem vectors(Basis basis, Eval derivative, int components) {
            Layout plain = nodes(basis, components);
            Layout nodes = derivative == DIV ? plain.oriented(random) : plain.curlOriented(random);
            return Problem.linear()
                    .reads(U, nodes, basis, INTERP, derivative)
                    .weights(basis)
                    .writes(V, nodes, basis, derivative, INTERP);
        }

        /** More points than nodes on the way in, and fewer on the way out. */
        Problem userTensor() {
            Basis from = RandomBases.tensor(new Random(1), 3, 3, 4);
            Basis to = RandomBases.tensor(new Random(2), 3, 5, 4);
            return Problem.linear()
                    .reads(U, nodes(from, 2), from, INTERP, GRAD)
                    .weights(to)
                    .writes(V, nodes(to, 1), to, INTERP, GRAD);
        }

        /** Neither gradient can be taken at the points: they repeat, or the tables say otherwise. */
        Problem repeatedPoints() {
            Quadrature twice = Quadrature.of(1, new double[] {0.5, -0.25, 0.5}, new double[] {0.75, 1, 0.25});
            Basis from = Basis.lagrange(2, 2, twice);
            double[] identity = {1, 0, 0, 0, 1, 0, 0, 0, 1};
            Basis to = Basis.tensor(2, Quadrature.gauss(3), identity, RandomBases.table(new Random(3), 1, 3, 3));
            return Problem.linear()
                    .reads(U, nodes(from, 2), from, INTERP, GRAD)
                    .weights(from)
                    .writes(V, nodes(to, 2), to, INTERP, GRAD);
        }

        Problem mixed() {
            Basis tensor = Basis.lagrange(2, 1, Quadrature.gauss(3));
            Basis flux = RandomBases.hdiv(random, 2, 8, 9);
            Layout pressure = Layout.within(random, 90, elements, 4, 2);
            Layout velocity = Layout.within(random, 90, elements, 8, 3).oriented(random);
            return Problem.linear()
                    .reads(U, pressure, tensor, INTERP, GRAD)
                    .reads(U, velocity, flux, INTERP, DIV)
                    .weights(tensor)
                    .writes(V, velocity, flux, DIV, INTERP)
                    .writes(V, pressure, tensor, GRAD);
        }

        /** Coordinates in 3D on a basis in 2D, and a volume's basis at the same points. */
        Problem face() {
            Basis face = Basis.lagrange(2, 2, Quadrature.gauss(4));
            Basis volume = RandomBases.h1(random, 3, 27, 16);
            return Problem.linear()
                    .reads("x", nodes(face, 3), face, GRAD)
                    .reads(U, nodes(volume, 1), volume, INTERP, GRAD)
                    .weights(face)
                    .writes(V, nodes(face, 1), face, INTERP);
        }

        private Layout nodes(Basis basis, int components) {
            return nodes(basis.nodeCount(), components);
        }

        /** The last element lists its first node twice. */
        private Layout nodes(int nodes, int components) {
            int count = 2 + elements * nodes * 2 / 3;
            int[] numbers = random.ints((long) elements * nodes, 0, count).toArray();
            if (elements > 0) {
                numbers[numbers.length - nodes + 1] = numbers[numbers.length - nodes];
            }
            return random.nextBoolean()
                    ? Layout.interleaved(nodes, components, count, numbers)
                    : Layout.blocked(nodes, components, count, numbers);
        }
    }
}
