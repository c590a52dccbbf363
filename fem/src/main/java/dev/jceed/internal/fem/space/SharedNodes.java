package dev.jceed.internal.fem.space;

import dev.jceed.internal.fem.mesh.CellBlock;
import dev.jceed.internal.fem.mesh.Entities;
import dev.jceed.internal.fem.mesh.MeshData;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Gives every node of every cell a label, which cells that share the node agree on. Labels have gaps.
 *
 * <p>The nodes inside an edge or a face are ranked by their barycentric weights ({@link Element#share}), with the vertices
 * in the order of the mesh's numbers. That ranking is the same from every cell, however the entity is turned or mirrored in
 * it.
 */
final class SharedNodes {
    private final MeshData mesh;
    private final List<Element> elements;

    /** As {@code [block][cell * nodes + node]}. */
    final int[][] labels;

    private long count;

    /** @param elements one for each block */
    SharedNodes(MeshData mesh, List<Element> elements) {
        this.mesh = mesh;
        this.elements = elements;
        labels = new int[elements.size()][];
        Arrays.setAll(
                labels,
                b -> new int
                        [length((long) mesh.blocks().get(b).cellCount()
                                * elements.get(b).nodeCount())]);
        count = mesh.nodeCount();
        for (int b = 0; b < labels.length; b++) {
            labelVerticesAndInsides(mesh.blocks().get(b), elements.get(b), labels[b]);
        }
        for (int dimension = 1; dimension < mesh.dimension(); dimension++) {
            labelShared(dimension);
        }
    }

    /** One more than the highest label. */
    int count() {
        return (int) count;
    }

    private int length(long entries) {
        if (entries > MeshData.MAX_ENTRIES) {
            throw new IllegalArgumentException(
                    "a space of degree " + elements.getFirst().degree() + " on "
                            + mesh.cellCount() + " cells needs a table of " + entries + " entries, and the limit is "
                            + MeshData.MAX_ENTRIES);
        }
        return (int) entries;
    }

    /** Takes so many labels, and returns the first. */
    private int reserve(long more) {
        int first = (int) count;
        count = length(count + more);
        return first;
    }

    private void labelVerticesAndInsides(CellBlock block, Element element, int[] table) {
        int[] corners = IntStream.range(0, block.shape().vertexCount())
                .map(vertex -> element.nodesInside(0, vertex)[0])
                .toArray();
        int[] inside = element.nodesInside(mesh.dimension(), 0);
        int next = reserve((long) block.cellCount() * inside.length);
        for (int cell = 0, at = 0; at < table.length; cell++, at += element.nodeCount()) {
            for (int vertex = 0; vertex < corners.length; vertex++) {
                table[at + corners[vertex]] = block.vertex(cell, vertex);
            }
            for (int node : inside) {
                table[at + node] = next++;
            }
        }
    }

    private void labelShared(int dimension) {
        int each = elements.getFirst().nodesInside(dimension, 0).length;
        if (each == 0) {
            return;
        }
        Entities entities = new Entities(mesh.blocks(), mesh.nodeCount(), dimension);
        int first = reserve((long) entities.count() * each);
        for (int b = 0; b < labels.length; b++) {
            CellBlock block = mesh.blocks().get(b);
            Element element = elements.get(b);
            int[] vertices = entities.buffer(block);
            int locals = block.shape().entityCount(dimension);
            int[][] rankings = new int[locals << 8][];
            for (int cell = 0, cells = block.cellCount(); cell < cells; cell++) {
                for (int local = 0; local < locals; local++) {
                    int label = first + each * entities.find(entities.vertices(block, cell, local, vertices));
                    int turn = local << 8 | turn(vertices);
                    if (rankings[turn] == null) {
                        rankings[turn] = ranking(element, dimension, local, vertices);
                    }
                    for (int node : rankings[turn]) {
                        labels[b][cell * element.nodeCount() + node] = label++;
                    }
                }
            }
        }
    }

    /** The order of up to four numbers, in 8 bits. */
    private static int turn(int[] vertices) {
        int code = 0;
        for (int vertex : vertices) {
            code <<= 2;
            for (int other : vertices) {
                code += other < vertex ? 1 : 0;
            }
        }
        return code;
    }

    private static int[] ranking(Element element, int dimension, int local, int[] vertices) {
        int[] corners = element.shape().entityVertices(dimension, local);
        int[] ascending = IntStream.range(0, corners.length)
                .boxed()
                .sorted(Comparator.comparingInt(i -> vertices[i]))
                .mapToInt(i -> corners[i])
                .toArray();
        Function<Integer, int[]> shares = node -> Arrays.stream(ascending)
                .map(vertex -> element.share(node, vertex))
                .toArray();
        return Arrays.stream(element.nodesInside(dimension, local))
                .boxed()
                .sorted(Comparator.comparing(shares, Arrays::compare))
                .mapToInt(Integer::intValue)
                .toArray();
    }
}
