package dev.jceed.internal.fem.mesh;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Numbers the distinct entities of one dimension. An entity is known by its three lowest vertices, which no other entity of
 * a conforming mesh has. They are bucketed by the lowest vertex, so the work is in proportion to the mesh.
 */
public final class Entities {
    private static final int NONE = Integer.MAX_VALUE;

    private final int dimension;
    private final int[] start;
    private final long[] keys;

    public Entities(List<CellBlock> blocks, int nodeCount, int dimension) {
        this.dimension = dimension;
        int total = MeshData.length(blocks.stream()
                .mapToLong(block -> (long) block.cellCount() * block.shape().entityCount(dimension))
                .sum());
        int[] ends = new int[nodeCount + 1];
        forEach(blocks, vertices -> ends[lowest(vertices) + 1]++);
        for (int node = 0; node < nodeCount; node++) {
            ends[node + 1] += ends[node];
        }
        long[] all = new long[total];
        forEach(blocks, vertices -> all[ends[lowest(vertices)]++] = key(vertices));

        start = new int[nodeCount + 1];
        int kept = 0;
        for (int node = 0, from = 0; node < nodeCount; from = ends[node++]) {
            Arrays.sort(all, from, ends[node]);
            for (int i = from; i < ends[node]; i++) {
                if (i == from || all[i] != all[kept - 1]) {
                    all[kept++] = all[i];
                }
            }
            start[node + 1] = kept;
        }
        keys = Arrays.copyOf(all, kept);
    }

    private void forEach(List<CellBlock> blocks, Consumer<int[]> visitor) {
        for (CellBlock block : blocks) {
            int[] vertices = buffer(block);
            for (int cell = 0, cells = block.cellCount(); cell < cells; cell++) {
                for (int local = 0; local < block.shape().entityCount(dimension); local++) {
                    visitor.accept(vertices(block, cell, local, vertices));
                }
            }
        }
    }

    public int count() {
        return keys.length;
    }

    /** An array for {@link #vertices}. */
    public int[] buffer(CellBlock block) {
        return new int[block.shape().entityShape(dimension).vertexCount()];
    }

    /** Fills and returns the mesh nodes at the vertices of a cell's entity. The cell is counted within its block. */
    public int[] vertices(CellBlock block, int cell, int local, int[] into) {
        int[] corners = block.shape().entityVertices(dimension, local);
        for (int i = 0; i < into.length; i++) {
            into[i] = block.vertex(cell, corners[i]);
        }
        return into;
    }

    /** The number of the entity with these vertices, in any order, or a negative number. */
    public int find(int[] vertices) {
        int lowest = lowest(vertices);
        return Arrays.binarySearch(keys, start[lowest], start[lowest + 1], key(vertices));
    }

    private static int lowest(int[] vertices) {
        int lowest = NONE;
        for (int vertex : vertices) {
            lowest = Math.min(lowest, vertex);
        }
        return lowest;
    }

    private static long key(int[] vertices) {
        int first = NONE;
        int second = NONE;
        int third = NONE;
        for (int vertex : vertices) {
            third = Math.min(third, Math.max(second, vertex));
            second = Math.min(second, Math.max(first, vertex));
            first = Math.min(first, vertex);
        }
        return ((long) second << Integer.SIZE) | third;
    }
}
