package dev.jceed.internal.fem.mesh;

import java.util.Arrays;
import java.util.List;

/**
 * Gives cells all the nodes of order 2 without changing their geometry. A new node lies at the transfinite interpolation of
 * its entity's boundary, which is exact for a cell of order 1 and for one of 8 or 20 nodes. Nodes keep their numbers.
 */
public final class OrderElevation {
    /** Stands for a node that a cell lacks. */
    static final int MISSING = -1;

    private final int dimension;
    private final List<CellBlock> blocks;
    private double[] coordinates;
    private int nodeCount;

    private OrderElevation(int dimension, double[] coordinates, List<CellBlock> blocks) {
        this.dimension = dimension;
        this.coordinates = coordinates;
        this.blocks = blocks;
        nodeCount = coordinates.length / dimension;
    }

    public static MeshData of(MeshData mesh) {
        if (mesh.order() == 2) {
            return mesh;
        }
        List<CellBlock> blocks =
                mesh.blocks().stream().map(OrderElevation::spread).toList();
        return mesh.with(complete(mesh.dimension(), mesh.coordinates(), blocks), blocks);
    }

    /** A block of order 1 as one of order 2 in which all but the vertices are missing. */
    private static CellBlock spread(CellBlock block) {
        Shape shape = block.shape();
        int each = shape.nodeCount(2);
        int[] nodes = new int[MeshData.length((long) block.cellCount() * each)];
        Arrays.fill(nodes, MISSING);
        for (int cell = 0, cells = block.cellCount(); cell < cells; cell++) {
            for (int vertex = 0; vertex < shape.vertexCount(); vertex++) {
                nodes[cell * each + shape.vertexNode(2, vertex)] = block.vertex(cell, vertex);
            }
        }
        return new CellBlock(shape, 2, block.firstCell(), nodes);
    }

    /** Fills in the missing nodes of the blocks, and returns the coordinates with theirs added. */
    static double[] complete(int dimension, double[] coordinates, List<CellBlock> blocks) {
        OrderElevation elevation = new OrderElevation(dimension, coordinates, blocks);
        for (int level = 1; level <= dimension; level++) {
            elevation.complete(level);
        }
        return elevation.coordinates;
    }

    private void complete(int level) {
        List<CellBlock> centred = blocks.stream()
                .filter(block -> block.shape().centreNode(level, 0) >= 0)
                .toList();
        if (centred.stream().flatMapToInt(block -> Arrays.stream(block.nodes())).noneMatch(node -> node == MISSING)) {
            return;
        }
        if (level == dimension) {
            centred.forEach(this::completeInsides);
            return;
        }
        Entities entities = new Entities(centred, nodeCount, level);
        int[] centres = new int[entities.count()];
        Arrays.fill(centres, MISSING);
        centred.forEach(block -> noteCentres(block, level, entities, centres));
        grow(Arrays.stream(centres).filter(node -> node == MISSING).count());
        centred.forEach(block -> completeShared(block, level, entities, centres));
    }

    private static void noteCentres(CellBlock block, int level, Entities entities, int[] centres) {
        int[] vertices = entities.buffer(block);
        for (int cell = 0, cells = block.cellCount(); cell < cells; cell++) {
            for (int local = 0; local < block.shape().entityCount(level); local++) {
                int node = block.nodes()[slot(block, cell, level, local)];
                if (node != MISSING) {
                    centres[entities.find(entities.vertices(block, cell, local, vertices))] = node;
                }
            }
        }
    }

    private void completeShared(CellBlock block, int level, Entities entities, int[] centres) {
        int[] vertices = entities.buffer(block);
        for (int cell = 0, cells = block.cellCount(); cell < cells; cell++) {
            for (int local = 0; local < block.shape().entityCount(level); local++) {
                int slot = slot(block, cell, level, local);
                if (block.nodes()[slot] == MISSING) {
                    int entity = entities.find(entities.vertices(block, cell, local, vertices));
                    if (centres[entity] == MISSING) {
                        centres[entity] = blend(block, cell, level, local);
                    }
                    block.nodes()[slot] = centres[entity];
                }
            }
        }
    }

    private void completeInsides(CellBlock block) {
        grow(Arrays.stream(block.nodes()).filter(node -> node == MISSING).count());
        for (int cell = 0, cells = block.cellCount(); cell < cells; cell++) {
            int slot = slot(block, cell, dimension, 0);
            if (block.nodes()[slot] == MISSING) {
                block.nodes()[slot] = blend(block, cell, dimension, 0);
            }
        }
    }

    private static int slot(CellBlock block, int cell, int level, int local) {
        return cell * block.nodesPerCell() + block.shape().centreNode(level, local);
    }

    private void grow(long nodes) {
        coordinates = Arrays.copyOf(coordinates, MeshData.length((nodeCount + nodes) * dimension));
    }

    /** Adds the node in the middle of an entity: a half of each node one dimension down, less a quarter of the next. */
    private int blend(CellBlock block, int cell, int level, int local) {
        Shape shape = block.shape();
        for (int node : shape.entityNodes(2, level, local)) {
            int below = level - Integer.numberOfTrailingZeros(Integer.bitCount(shape.span(node)));
            if (below > 0) {
                double weight = (below % 2 == 0 ? -1.0 : 1.0) / (1 << below);
                int from = block.nodes()[cell * block.nodesPerCell() + node];
                for (int d = 0; d < dimension; d++) {
                    coordinates[nodeCount * dimension + d] += weight * coordinates[from * dimension + d];
                }
            }
        }
        return nodeCount++;
    }
}
