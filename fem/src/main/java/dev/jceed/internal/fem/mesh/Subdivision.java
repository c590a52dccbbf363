package dev.jceed.internal.fem.mesh;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** One way to cut a reference cell into 4 or 8 of its own shape and orientation, whose vertices are its nodes of order 2. */
final class Subdivision {
    private final Shape shape;
    private final List<int[]> children = new ArrayList<>();
    private final int way;

    /** As {@code [dimension][entity][piece]}. */
    private final long[][][] pieces;

    /** @param way below {@link #ways} */
    Subdivision(Shape shape, int way) {
        this.shape = shape;
        this.way = way;
        for (int corner = 0; corner < shape.vertexCount(); corner++) {
            int[] child = new int[shape.vertexCount()];
            for (int vertex = 0; vertex < child.length; vertex++) {
                child[vertex] = shape.isTensor()
                        ? (shape.vertexNode(2, corner) + shape.vertexNode(2, vertex)) / 2
                        : shape.nodeSpanning((1 << corner) | (1 << vertex));
            }
            children.add(child);
        }
        if (shape == Shape.TRIANGLE) {
            addSpanning(0b110, 0b101, 0b011);
        } else if (shape == Shape.TETRAHEDRON) {
            int axis = axis();
            int first = 1 | (2 << ((way + 1) % 3));
            int second = 1 | (2 << ((way + 2) % 3));
            int[] ring = {first, second, first ^ 0b1111, second ^ 0b1111};
            for (int i = 0; i < ring.length; i++) {
                addSpanning(axis, axis ^ 0b1111, ring[i], ring[(i + 1) % ring.length]);
            }
        }
        pieces = new long[shape.dimension() + 1][][];
        for (int dimension = 0; dimension < pieces.length; dimension++) {
            pieces[dimension] = new long[shape.entityCount(dimension)][];
            for (int entity = 0; entity < pieces[dimension].length; entity++) {
                pieces[dimension][entity] = findPieces(dimension, entity);
            }
        }
    }

    /** The octahedron in the middle of a tetrahedron can be cut about any of its three diagonals. */
    static int ways(Shape shape) {
        return shape == Shape.TETRAHEDRON ? 3 : 1;
    }

    private int axis() {
        return 1 | (2 << way);
    }

    /** The nodes of order 2 at the ends of a tetrahedron's diagonal. */
    int[] diagonal() {
        return new int[] {shape.nodeSpanning(axis()), shape.nodeSpanning(axis() ^ 0b1111)};
    }

    private void addSpanning(int... spans) {
        children.add(Arrays.stream(spans).map(shape::nodeSpanning).toArray());
    }

    /** A child's vertices among the parent's nodes of order 2. */
    int[] vertices(int child) {
        return children.get(child);
    }

    /** For each child, the interpolation from the parent's nodes to its own, at a geometric order. */
    List<GeometrySamples> geometry(int order) {
        List<double[]> parent = GeometrySamples.nodes(shape, 2);
        return children.stream()
                .map(child -> IntStream.range(0, shape.nodeCount(order))
                        .map(node -> order == 1 ? 1 << node : shape.span(node))
                        .mapToObj(span -> middle(parent, child, span))
                        .toList())
                .map(points -> GeometrySamples.places(shape, order, points))
                .toList();
    }

    private double[] middle(List<double[]> parent, int[] child, int span) {
        double[] point = new double[shape.dimension()];
        for (int vertex = 0; vertex < child.length; vertex++) {
            for (int d = 0; d < point.length; d++) {
                point[d] += ((span >> vertex) & 1) * parent.get(child[vertex])[d] / Integer.bitCount(span);
            }
        }
        return point;
    }

    /** The entities that an entity of the parent falls into, as codes with a child for a cell. The array is shared. */
    long[] pieces(int dimension, int entity) {
        return pieces[dimension][entity];
    }

    private long[] findPieces(int dimension, int entity) {
        long[] found = new long[1 << dimension];
        int outside = ~shape.span(dimension, entity);
        for (int child = 0, next = 0; next < found.length; child++) {
            for (int local = 0; local < shape.entityCount(dimension); local++) {
                int reach = 0;
                for (int vertex : shape.entityVertices(dimension, local)) {
                    reach |= shape.span(vertices(child)[vertex]);
                }
                if ((reach & outside) == 0) {
                    found[next++] = EntitySet.code(child, local);
                }
            }
        }
        return found;
    }
}
