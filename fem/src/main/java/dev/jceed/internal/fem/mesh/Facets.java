package dev.jceed.internal.fem.mesh;

import java.util.BitSet;
import java.util.function.IntFunction;

/**
 * Checks that cells which share a facet lie on opposite sides of it, and so finds the boundary. This tells a cell that
 * was only listed clockwise from one that has been pushed through its neighbour.
 */
final class Facets {
    private static final int[][] CYCLES = {{}, {}, {0, 1}, {0, 1, 2}, {0, 1, 3, 2}};

    private final MeshData mesh;
    private final BitSet turned;
    private final IntFunction<String> names;

    /** For each cell, a bit for each facet that has another cell. */
    private final byte[] shared;

    /** @param turned the cells that were listed with a negative Jacobian */
    Facets(MeshData mesh, BitSet turned, IntFunction<String> names) {
        this.mesh = mesh;
        this.turned = turned;
        this.names = names;
        shared = new byte[mesh.cellCount()];
    }

    void meet(long first, long next) {
        if (isShared(first) || !face(first, next)) {
            throw overlap(EntitySet.cellOf(first), EntitySet.cellOf(next));
        }
        shared[EntitySet.cellOf(first)] |= (byte) (1 << EntitySet.localOf(first));
    }

    EntitySet boundary(Incidence facets) {
        return EntitySet.of(mesh.dimension() - 1, facets.owners().filter(code -> !isShared(code)));
    }

    private boolean isShared(long code) {
        return ((shared[EntitySet.cellOf(code)] >> EntitySet.localOf(code)) & 1) != 0;
    }

    /** Whether the two cells go round the facet's vertices in opposite senses. */
    private boolean face(long first, long next) {
        Shape shape = shape(first);
        int size = shape.entityShape(shape.dimension() - 1).vertexCount();
        int step = -shape.facetSign(EntitySet.localOf(first)) * shape(next).facetSign(EntitySet.localOf(next));
        int start = 0;
        while (start < size && around(next, size, start) != around(first, size, 0)) {
            start++;
        }
        if (size == 2) {
            return (start == 0) == (step == 1);
        }
        for (int i = 0; i < size; i++) {
            if (around(first, size, i) != around(next, size, start + step * i)) {
                return false;
            }
        }
        return true;
    }

    private Shape shape(long code) {
        return mesh.blockOf(EntitySet.cellOf(code)).shape();
    }

    private int around(long code, int size, int step) {
        return mesh.vertex(mesh.dimension() - 1, code, CYCLES[size][Math.floorMod(step, size)]);
    }

    /** The error names the cell whose orientation is the rarer one in the mesh. */
    private IllegalArgumentException overlap(int first, int next) {
        boolean usuallyTurned = turned.cardinality() > mesh.cellCount() / 2;
        int blamed = turned.get(first) != usuallyTurned ? first : next;
        return new IllegalArgumentException(names.apply(blamed) + " is tangled: it overlaps its neighbour, "
                + names.apply(blamed == first ? next : first) + ", " + mesh.place(blamed));
    }
}
