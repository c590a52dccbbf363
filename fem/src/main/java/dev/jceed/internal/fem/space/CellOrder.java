package dev.jceed.internal.fem.space;

import dev.jceed.internal.fem.mesh.CellBlock;
import dev.jceed.internal.fem.mesh.MeshData;
import dev.jceed.internal.loop.Doubles;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Longs;
import dev.jceed.internal.loop.Loops;
import dev.jceed.internal.loop.Sorts;

/**
 * The cells along a Morton curve, so that those near in space are near in memory, whatever order their file has. The order
 * depends on the mesh alone.
 *
 * @param cells the mesh's numbers of its cells, in that order
 * @param places each cell's place in that order
 */
record CellOrder(Ints cells, Ints places) {
    static CellOrder of(Loops loops, MeshData mesh) {
        int count = mesh.cellCount();
        int cellBits = Integer.SIZE - Integer.numberOfLeadingZeros(count);
        // Node numbers depend on this resolution, so it must not change.
        int bits = Math.min(20, (Long.SIZE - 1 - cellBits) / mesh.dimension());
        try (Loops scratch = loops.scope()) {
            Ints cells = Sorts.order(loops, keys(scratch, mesh, bits), bits * mesh.dimension());
            Ints places = loops.ints(count);
            loops.forEach(count, 4L * count, place -> places.set(cells.get(place), place));
            return new CellOrder(cells, places);
        }
    }

    /** The interleaved coordinates of the cells' centres, in so many bits each. */
    private static Longs keys(Loops loops, MeshData mesh, int bits) {
        int dimension = mesh.dimension();
        double[][] box = mesh.ownExtent();
        double longest = 0;
        for (int d = 0; d < dimension; d++) {
            longest = Math.max(longest, box[1][d] - box[0][d]);
        }
        double extent = longest;
        Doubles low = loops.place(Doubles.of(box[0]));
        Doubles coordinates = loops.place(Doubles.of(mesh.coordinates()));
        Longs keys = loops.longs(mesh.cellCount());
        for (CellBlock block : mesh.blocks()) {
            int[] vertexNodes = new int[block.shape().vertexCount()];
            for (int vertex = 0; vertex < vertexNodes.length; vertex++) {
                vertexNodes[vertex] = block.shape().vertexNode(block.order(), vertex);
            }
            Ints corners = loops.place(Ints.of(vertexNodes));
            Ints nodes = loops.place(Ints.of(block.nodes()));
            int each = block.nodesPerCell();
            int first = block.firstCell();
            loops.forEach(block.cellCount(), 30L * block.cellCount(), cell -> {
                double x = 0;
                double y = 0;
                double z = 0;
                for (int vertex = 0; vertex != corners.length(); vertex++) {
                    int at = nodes.get(cell * each + corners.get(vertex)) * dimension;
                    x += coordinates.get(at) - low.get(0);
                    y += coordinates.get(at + 1) - low.get(1);
                    z += dimension == 3 ? coordinates.get(at + 2) - low.get(2) : 0;
                }
                int most = (1 << bits) - 1;
                keys.set(
                        first + cell,
                        spread((int) (x / corners.length() / extent * most) & most, dimension)
                                | (spread((int) (y / corners.length() / extent * most) & most, dimension) << 1)
                                | (spread((int) (z / corners.length() / extent * most) & most, dimension) << 2));
            });
        }
        return keys;
    }

    /** Moves bit i of a number under 2^21 to bit {@code i * dimension}. */
    private static long spread(int number, int dimension) {
        boolean thirds = dimension == 3;
        int gap = dimension - 1;
        long bits = number;
        bits = (bits | (bits << (16 * gap))) & (thirds ? 0x001F00000000FFFFL : 0x0000FFFF0000FFFFL);
        bits = (bits | (bits << (8 * gap))) & (thirds ? 0x001F0000FF0000FFL : 0x00FF00FF00FF00FFL);
        bits = (bits | (bits << (4 * gap))) & (thirds ? 0x100F00F00F00F00FL : 0x0F0F0F0F0F0F0F0FL);
        bits = (bits | (bits << (2 * gap))) & (thirds ? 0x10C30C30C30C30C3L : 0x3333333333333333L);
        return (bits | (bits << gap)) & (thirds ? 0x1249249249249249L : 0x5555555555555555L);
    }
}
