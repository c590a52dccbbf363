package dev.jceed.internal.fem.mesh;

import java.util.Arrays;
import java.util.stream.LongStream;

/** For each entity of one dimension, its {@link EntitySet#code} in the first cell that has it. */
final class Incidence {
    static final long NONE = -1;

    private final MeshData mesh;
    private final int dimension;
    private final Entities entities;
    private final long[] owners;

    /** Is called for each further cell that has an entity, with the entity's codes in the first cell and in that one. */
    interface Meetings {
        void meet(long first, long next);
    }

    Incidence(MeshData mesh, int dimension, Meetings meetings) {
        this.mesh = mesh;
        this.dimension = dimension;
        entities = new Entities(mesh.blocks(), mesh.nodeCount(), dimension);
        owners = new long[entities.count()];
        Arrays.fill(owners, NONE);
        for (CellBlock block : mesh.blocks()) {
            int[] vertices = entities.buffer(block);
            for (int cell = 0, cells = block.cellCount(); cell < cells; cell++) {
                for (int local = 0; local < block.shape().entityCount(dimension); local++) {
                    int entity = entities.find(entities.vertices(block, cell, local, vertices));
                    long code = EntitySet.code(block.firstCell() + cell, local);
                    if (owners[entity] == NONE) {
                        owners[entity] = code;
                    } else {
                        meetings.meet(owners[entity], code);
                    }
                }
            }
        }
    }

    LongStream owners() {
        return Arrays.stream(owners);
    }

    /** The entity with just these vertices, or {@link #NONE}. It sorts them. */
    long find(int[] vertices) {
        int entity = entities.find(vertices);
        if (entity < 0) {
            return NONE;
        }
        long owner = owners[entity];
        int[] found = entities.buffer(mesh.blockOf(EntitySet.cellOf(owner)));
        Arrays.setAll(found, vertex -> mesh.vertex(dimension, owner, vertex));
        Arrays.sort(found);
        Arrays.sort(vertices);
        return Arrays.equals(found, vertices) ? owner : NONE;
    }
}
