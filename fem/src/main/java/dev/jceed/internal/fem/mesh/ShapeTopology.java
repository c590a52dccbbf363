package dev.jceed.internal.fem.mesh;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Derives a shape's tables from its nodes of order 2, each of which lies in the middle of a set of vertices. */
final class ShapeTopology {
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Entity(int span, int[] vertices, int[] nodes, int centre) {}

    /** Each node's place, from 0 to 2 in each direction. */
    final int[][] steps;

    final int[] spans;
    final Entity[][] entities;

    /** @param sets the vertices of each entity as bits, by dimension */
    private ShapeTopology(int[][] steps, int[] spans, List<int[]> sets) {
        this.steps = steps;
        this.spans = spans;
        entities = sets.stream()
                .map(level -> Arrays.stream(level).mapToObj(this::entity).toArray(Entity[]::new))
                .toArray(Entity[][]::new);
    }

    static ShapeTopology cube(int dimension) {
        int[][] steps = grid(dimension);
        int[] spans = Arrays.stream(steps)
                .mapToInt(step -> Shape.bits(
                        1 << dimension,
                        vertex -> IntStream.range(0, dimension)
                                .allMatch(d -> step[d] == 1 || step[d] == 2 * (vertex >> d & 1))))
                .toArray();
        List<int[]> sets = new ArrayList<>();
        for (int level = 0; level <= dimension; level++) {
            int vertices = 1 << level;
            sets.add(
                    level > 0 && level == dimension - 1
                            ? IntStream.range(0, 2 * dimension)
                                    .map(facet -> Shape.bits(1 << dimension, v -> (v >> (facet / 2) & 1) == facet % 2))
                                    .toArray()
                            : Arrays.stream(spans)
                                    .filter(span -> Integer.bitCount(span) == vertices)
                                    .toArray());
        }
        return new ShapeTopology(steps, spans, sets);
    }

    static ShapeTopology simplex(int dimension) {
        int[][] steps = Arrays.stream(grid(dimension))
                .filter(step -> Arrays.stream(step).sum() <= 2)
                .toArray(int[][]::new);
        int[] spans = Arrays.stream(steps)
                .mapToInt(step -> Shape.bits(
                        dimension + 1, v -> v == 0 ? Arrays.stream(step).sum() < 2 : step[v - 1] > 0))
                .toArray();
        int all = (2 << dimension) - 1;
        List<int[]> sets = new ArrayList<>();
        for (int level = 0; level <= dimension; level++) {
            int vertices = level + 1;
            IntStream chosen = level == dimension - 1
                    ? IntStream.rangeClosed(0, dimension).map(opposite -> all ^ (1 << opposite))
                    : IntStream.rangeClosed(1, all).filter(set -> Integer.bitCount(set) == vertices);
            sets.add(chosen.toArray());
        }
        return new ShapeTopology(steps, spans, sets);
    }

    private static int[][] grid(int dimension) {
        return IntStream.range(0, (int) Math.pow(3, dimension))
                .mapToObj(node -> Arrays.copyOf(new int[] {node % 3, node / 3 % 3, node / 9}, dimension))
                .toArray(int[][]::new);
    }

    private Entity entity(int set) {
        return new Entity(
                set,
                IntStream.range(0, 8).filter(v -> (set >> v & 1) != 0).toArray(),
                IntStream.range(0, spans.length)
                        .filter(node -> (spans[node] & ~set) == 0)
                        .toArray(),
                nodeSpanning(set));
    }

    int nodeSpanning(int set) {
        for (int node = 0; node < spans.length; node++) {
            if (spans[node] == set) {
                return node;
            }
        }
        return -1;
    }
}
