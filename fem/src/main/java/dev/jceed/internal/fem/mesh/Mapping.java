package dev.jceed.internal.fem.mesh;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** Moves a mesh's nodes. The map may be a reflection, but it may not fold the mesh. */
public final class Mapping {
    private Mapping() {}

    public static MeshData of(MeshData mesh, UnaryOperator<double[]> map) {
        int dimension = mesh.dimension();
        double[] coordinates = new double[mesh.coordinates().length];
        for (int node = 0; node < mesh.nodeCount(); node++) {
            double[] image = map.apply(mesh.point(node));
            if (image.length != dimension || !isFinite(image)) {
                throw new IllegalArgumentException("the map must give " + dimension + " finite coordinates, but at "
                        + Arrays.toString(mesh.point(node)) + " it gave " + Arrays.toString(image));
            }
            System.arraycopy(image, 0, coordinates, node * dimension, dimension);
        }
        MeshData moved = mesh.with(coordinates, mesh.blocks());
        IntFunction<String> names = cell -> "after the map, cell " + cell;
        BitSet negative = Orientation.negative(moved, names);
        if (negative.isEmpty()) {
            return moved;
        }
        if (negative.cardinality() == mesh.cellCount()) {
            return Orientation.reversed(moved);
        }
        int rare = negative.cardinality() > mesh.cellCount() / 2 ? negative.nextClearBit(0) : negative.nextSetBit(0);
        throw new IllegalArgumentException(
                names.apply(rare) + " is tangled: it is turned inside out, " + moved.place(rare));
    }

    private static boolean isFinite(double[] point) {
        for (double x : point) {
            if (!Double.isFinite(x)) {
                return false;
            }
        }
        return true;
    }
}
