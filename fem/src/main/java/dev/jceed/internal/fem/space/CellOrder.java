package dev.jceed.internal.fem.space;

import dev.jceed.internal.fem.mesh.CellBlock;
import dev.jceed.internal.fem.mesh.MeshData;
import java.util.Arrays;

/** Sorts cells along a Morton curve, so that those near in space are near in memory, whatever order their file has. */
final class CellOrder {
    private CellOrder() {}

    /** The mesh's numbers of its cells, in an order that depends on the mesh alone. */
    static int[] of(MeshData mesh) {
        int dimension = mesh.dimension();
        double[] coordinates = mesh.coordinates();
        double[] low = new double[dimension];
        Arrays.fill(low, Double.POSITIVE_INFINITY);
        for (int i = 0; i < coordinates.length; i++) {
            low[i % dimension] = Math.min(low[i % dimension], coordinates[i]);
        }
        double extent = 0;
        for (int i = 0; i < coordinates.length; i++) {
            extent = Math.max(extent, coordinates[i] - low[i % dimension]);
        }
        // The key and the cell's number share a long.
        int cellBits = Integer.SIZE - Integer.numberOfLeadingZeros(mesh.cellCount());
        int bits = Math.min(20, (Long.SIZE - 1 - cellBits) / dimension);
        long[] keys = new long[mesh.cellCount()];
        for (int cell = 0; cell < keys.length; cell++) {
            CellBlock block = mesh.blockOf(cell);
            int vertices = block.shape().vertexCount();
            long key = 0;
            for (int d = 0; d < dimension; d++) {
                double sum = 0;
                for (int vertex = 0; vertex < vertices; vertex++) {
                    sum += coordinates[block.vertex(cell - block.firstCell(), vertex) * dimension + d] - low[d];
                }
                long place = (long) (sum / vertices / extent * ((1 << bits) - 1));
                for (int bit = 0; bit < bits; bit++) {
                    key |= (place >> bit & 1) << (bit * dimension + d);
                }
            }
            keys[cell] = key << cellBits | cell;
        }
        Arrays.sort(keys);
        return Arrays.stream(keys)
                .mapToInt(key -> (int) (key & ((1L << cellBits) - 1)))
                .toArray();
    }
}
