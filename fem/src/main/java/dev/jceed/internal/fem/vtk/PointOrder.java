package dev.jceed.internal.fem.vtk;

import dev.jceed.internal.fem.mesh.Shape;
import dev.jceed.internal.fem.sample.Steps;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The order in which VTK lists a Lagrange cell's points: vertices, then edges, then faces, then the inside. */
final class PointOrder {
    /** For each entity and direction, whether it lies at the low end, at the high end, or runs between them. */
    private static final String SQUARE = "00 10 11 01 -0 1- -1 0- --";

    private static final String CUBE = "000 100 110 010 001 101 111 011 -00 1-0 -10 0-0 -01 1-1 -11 0-1"
            + " 00- 10- 11- 01- 0-- 1-- -0- -1- --0 --1 ---";
    private static final int[][] EDGES = {{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}};
    private static final int[][] FACES = {{0, 1, 3}, {2, 3, 1}, {0, 3, 2}, {0, 2, 1}};

    private final Steps steps;
    private final IntStream.Builder order = IntStream.builder();

    private PointOrder(Shape shape, int degree) {
        steps = new Steps(shape, degree);
        if (shape.isTensor()) {
            for (String entity : (shape.dimension() == 2 ? SQUARE : CUBE).split(" ", -1)) {
                addBox(entity + "0", degree);
            }
        } else {
            addSimplex(IntStream.rangeClosed(0, shape.dimension()).toArray(), new int[4], degree);
        }
    }

    /** For each of VTK's points, its number among the {@link Steps}. */
    static int[] of(Shape shape, int degree) {
        return new PointOrder(shape, degree).order.build().toArray();
    }

    /** VTK's code. Degree 1 has the plain cells, which more programs read. */
    static int type(Shape shape, int degree) {
        return switch (shape) {
            case TRIANGLE -> degree == 1 ? 5 : 69;
            case QUADRILATERAL -> degree == 1 ? 9 : 70;
            case TETRAHEDRON -> degree == 1 ? 10 : 71;
            case HEXAHEDRON -> degree == 1 ? 12 : 72;
            case POINT, SEGMENT -> throw new AssertionError(shape + " is no cell");
        };
    }

    private void addBox(String entity, int degree) {
        for (int z : range(entity.charAt(2), degree)) {
            for (int y : range(entity.charAt(1), degree)) {
                for (int x : range(entity.charAt(0), degree)) {
                    order.add(steps.at(x, y, z));
                }
            }
        }
    }

    private static int[] range(char place, int degree) {
        return place == '-' ? IntStream.range(1, degree).toArray() : new int[] {place == '0' ? 0 : degree};
    }

    /**
     * Adds a simplex's points. Each has integer barycentric coordinates that sum to the degree. The interior points form a
     * smaller simplex, in which each coordinate is at least 1.
     *
     * @param given the barycentric coordinates so far
     * @param left the sum that remains to be distributed among the listed vertices
     */
    private void addSimplex(int[] vertices, int[] given, int left) {
        if (left <= 0) {
            if (left == 0) {
                add(given);
            }
            return;
        }
        for (int vertex : vertices) {
            add(plus(given, left, vertex));
        }
        for (int[] edge : Arrays.copyOf(EDGES, vertices.length == 3 ? 3 : 6)) {
            for (int step = 1; step < left; step++) {
                add(plus(plus(given, left - step, vertices[edge[0]]), step, vertices[edge[1]]));
            }
        }
        if (vertices.length == 4) {
            for (int[] face : FACES) {
                addSimplex(face, plus(given, 1, face), left - 3);
            }
        }
        addSimplex(vertices, plus(given, 1, vertices), left - vertices.length);
    }

    private static int[] plus(int[] given, int amount, int... vertices) {
        int[] sum = given.clone();
        for (int vertex : vertices) {
            sum[vertex] += amount;
        }
        return sum;
    }

    private void add(int[] shares) {
        order.add(steps.at(shares[1], shares[2], shares[3]));
    }
}
