package dev.jceed.internal.fem.plot;

import dev.jceed.internal.fem.mesh.CellBlock;
import dev.jceed.internal.fem.mesh.Entities;
import dev.jceed.internal.fem.mesh.EntitySet;
import dev.jceed.internal.fem.mesh.MeshData;
import dev.jceed.internal.fem.mesh.PartitionInterface;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Opens a 3D mesh, by taking away the cells whose middles lie in the eighth of its box that is nearest the eye. */
final class Cutaway {
    private Cutaway() {}

    /** The faces around the cells that are left. */
    static EntitySet surface(MeshData mesh, View view) {
        CellBlock block = mesh.blocks().getFirst();
        double[][] extent = mesh.extent();
        Range[] box = IntStream.range(0, 3)
                .mapToObj(d -> new Range(extent[0][d], extent[1][d]))
                .toArray(Range[]::new);
        int[] kept = IntStream.range(0, block.cellCount())
                .filter(cell -> IntStream.range(0, 3)
                        .anyMatch(d -> view.share(2, d) * (box[d].fraction(mesh.centre(cell)[d]) - 0.5) < -1e-9))
                .toArray();
        if (mesh.ranks().all(kept.length == 0)) {
            return mesh.boundary();
        }

        Entities faces = new Entities(mesh.blocks(), mesh.nodeCount(), 2);
        int[] vertices = faces.buffer(block);
        long[] exposed = new long[faces.count()];
        Arrays.fill(exposed, -1);
        for (int cell : kept) {
            for (int local = 0; local < block.shape().facetCount(); local++) {
                int face = faces.find(faces.vertices(block, cell, local, vertices));
                exposed[face] = exposed[face] < 0 ? EntitySet.code(cell, local) : -1;
            }
        }
        return PartitionInterface.unmatched(
                mesh, EntitySet.of(2, Arrays.stream(exposed).filter(code -> code >= 0)));
    }
}
