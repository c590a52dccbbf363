package dev.jceed.internal.fem.mesh;

import dev.jceed.internal.fem.ranks.Collectives;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** Moves a mesh's nodes. The map may be a reflection, but it may not fold the mesh. */
public final class Mapping {
    private Mapping() {}

    public static MeshData of(MeshData mesh, UnaryOperator<double[]> map) {
        Collectives ranks = mesh.ranks();
        double[] coordinates = ranks.checking(() -> images(mesh, map));
        if (!ranks.isAlone()) {
            // A map that draws random numbers would otherwise tear the mesh at the partition interface.
            PartitionInterface.find(mesh).sharing().times(mesh.dimension()).fromOwners(coordinates);
        }
        MeshData moved = mesh.with(coordinates, mesh.blocks());
        IntFunction<String> names = cell -> "after the map, cell " + mesh.cellNumber(cell);
        BitSet negative = ranks.checking(() -> Orientation.negative(moved, names));
        long turned = ranks.count(negative.cardinality());
        if (turned == 0) {
            return moved;
        }
        if (turned == mesh.totalCells()) {
            return Orientation.reversed(moved);
        }
        int rare = turned > mesh.totalCells() / 2 ? negative.nextClearBit(0) : negative.nextSetBit(0);
        throw new IllegalArgumentException(ranks.firstText(Optional.of(rare)
                        .filter(cell -> cell >= 0 && cell < mesh.cellCount())
                        .map(cell -> names.apply(cell) + " is tangled: it is turned inside out, " + moved.place(cell)))
                .orElseThrow());
    }

    private static double[] images(MeshData mesh, UnaryOperator<double[]> map) {
        int dimension = mesh.dimension();
        double[] coordinates = new double[mesh.coordinates().length];
        for (int node = 0; node < mesh.nodeCount(); node++) {
            double[] image = map.apply(mesh.point(node));
            if (image.length != dimension || !Arrays.stream(image).allMatch(Double::isFinite)) {
                throw new IllegalArgumentException("the map must give " + dimension + " finite coordinates, but at "
                        + Arrays.toString(mesh.point(node)) + " it gave " + Arrays.toString(image));
            }
            System.arraycopy(image, 0, coordinates, node * dimension, dimension);
        }
        return coordinates;
    }
}
