package dev.jceed.internal.fem.mesh;

import dev.jceed.internal.fem.mesh.MeshListing.Elements;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Picks the cells out of a listing, each once, and the nodes that they use. Both keep their order within a shape. */
final class ListedCells {
    /** The number of an element that is no cell, and of a node that no cell uses. */
    static final int NONE = -1;

    /** How far z may vary in a 2D mesh, as a share of the mesh's extent. */
    private static final double FLATNESS = 1e-6;

    private final Elements elements;
    final int dimension;
    private final List<Shape> shapes;
    private final int[] cellOfElement;
    private final int[] elementOfCell;
    private final int[] nodeNumbers;
    private int cellCount;
    private int nodeCount;

    ListedCells(Elements elements, int listedNodes) {
        this.elements = elements;
        dimension =
                elements.types().stream().mapToInt(ElementType::dimension).max().orElse(0);
        shapes = Arrays.stream(Shape.values())
                .filter(shape -> shape.dimension() == dimension
                        && elements.types().stream().anyMatch(type -> type.shape() == shape))
                .toList();
        if (dimension < 2) {
            throw new IllegalArgumentException("the mesh has no triangles, quadrilaterals, tetrahedra or hexahedra."
                    + " In Gmsh, mesh with -2 or -3, and if there are physical groups, put the cells in one too");
        }
        if (dimension == 3 && shapes.size() > 1) {
            throw new IllegalArgumentException("the mesh mixes tetrahedra and hexahedra, whose faces cannot meet."
                    + " Mesh the whole body with one of them");
        }
        cellOfElement = new int[elements.count()];
        elementOfCell = new int[elements.count()];
        Arrays.fill(cellOfElement, NONE);
        shapes.forEach(this::numberCells);
        nodeNumbers = new int[listedNodes];
        numberNodes();
    }

    /** A cell that is listed again, as format 2.2 does for each of its groups, is found by hashing its vertices. */
    private void numberCells(Shape shape) {
        int[] table = new int[MeshData.length(2L * elements.count())];
        Arrays.fill(table, NONE);
        int[] vertices = new int[shape.vertexCount()];
        int[] others = vertices.clone();
        for (int element = 0; element < elements.count(); element++) {
            if (elements.type(element).shape() != shape) {
                continue;
            }
            int slot = Math.floorMod(hash(element, sortedVertices(element, vertices)), table.length);
            while (table[slot] != NONE && !Arrays.equals(vertices, sortedVertices(table[slot], others))) {
                slot = (slot + 1) % table.length;
            }
            if (table[slot] == NONE) {
                table[slot] = element;
                cellOfElement[element] = cellCount;
                elementOfCell[cellCount++] = element;
            } else {
                cellOfElement[element] = cellOfElement[table[slot]];
            }
        }
    }

    private int[] sortedVertices(int element, int[] into) {
        System.arraycopy(elements.nodes(), elements.starts()[element], into, 0, into.length);
        Arrays.sort(into);
        return into;
    }

    private long hash(int element, int[] sorted) {
        long hash = 0;
        for (int i = 0; i < sorted.length; i++) {
            if (i > 0 && sorted[i] == sorted[i - 1]) {
                throw new IllegalArgumentException(
                        elements.name(element) + " is collapsed: it has the same node at two of its vertices");
            }
            hash = (hash + sorted[i]) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> Integer.SIZE;
        }
        return hash;
    }

    private void numberNodes() {
        Arrays.fill(nodeNumbers, NONE);
        for (int cell = 0; cell < cellCount; cell++) {
            int element = elementOfCell[cell];
            for (int i = 0; i < elements.type(element).nodeCount(); i++) {
                nodeNumbers[elements.node(element, i)] = 0;
            }
        }
        for (int node = 0; node < nodeNumbers.length; node++) {
            if (nodeNumbers[node] != NONE) {
                nodeNumbers[node] = nodeCount++;
            }
        }
    }

    int cellOf(int element) {
        return cellOfElement[element];
    }

    /** The mesh's number for a listed node. */
    int node(int listed) {
        return nodeNumbers[listed];
    }

    String name(int cell) {
        return elements.name(elementOfCell[cell]);
    }

    /** The coordinates of the nodes in use, in as many directions as the cells have. */
    double[] coordinates(int directions, double[] listed) {
        if (directions > dimension) {
            checkFlat(listed);
        }
        double[] used = new double[nodeCount * dimension];
        for (int node = 0; node < nodeNumbers.length; node++) {
            if (nodeNumbers[node] != NONE) {
                System.arraycopy(listed, node * directions, used, nodeNumbers[node] * dimension, dimension);
            }
        }
        return used;
    }

    private void checkFlat(double[] listed) {
        double[] extents = IntStream.range(0, 3)
                .mapToObj(d -> IntStream.range(0, nodeNumbers.length)
                        .filter(node -> nodeNumbers[node] != NONE)
                        .mapToDouble(node -> listed[3 * node + d])
                        .summaryStatistics())
                .mapToDouble(range -> range.getMax() - range.getMin())
                .toArray();
        if (extents[2] > FLATNESS * Math.max(extents[0], extents[1])) {
            throw new IllegalArgumentException("the mesh has 2D cells only, but they do not lie in a plane of constant"
                    + " z. For a solid, mesh with gmsh -3, and if there are physical groups, put the volume in one too."
                    + " Turn a flat mesh into the plane of x and y. Curved surfaces are not supported");
        }
    }

    /** If any cell is of order 2 then all are, and nodes that were not listed are {@link OrderElevation#MISSING}. */
    List<CellBlock> blocks() {
        int order = IntStream.range(0, cellCount)
                .map(cell -> elements.type(elementOfCell[cell]).order())
                .max()
                .orElseThrow();
        List<CellBlock> blocks = new ArrayList<>();
        int end = 0;
        for (Shape shape : shapes) {
            int first = end;
            while (end < cellCount && elements.type(elementOfCell[end]).shape() == shape) {
                end++;
            }
            int each = shape.nodeCount(order);
            int[] nodes = new int[MeshData.length((long) (end - first) * each)];
            Arrays.fill(nodes, OrderElevation.MISSING);
            for (int cell = first; cell < end; cell++) {
                ElementType type = elements.type(elementOfCell[cell]);
                for (int i = 0; i < type.nodeCount(); i++) {
                    nodes[(cell - first) * each + type.place(order, i)] = node(elements.node(elementOfCell[cell], i));
                }
            }
            blocks.add(new CellBlock(shape, order, first, nodes));
        }
        return List.copyOf(blocks);
    }
}
