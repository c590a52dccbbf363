package dev.jceed.internal.fem.mesh;

import dev.jceed.internal.fem.mesh.MeshListing.Elements;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loops;
import dev.jceed.internal.loop.Scans;
import dev.jceed.internal.loop.Sorts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Picks the cells out of a listing, each once, and the nodes that they use. Both keep their order within a shape. */
final class ListedCells {
    /** The number of a node that no cell uses, and the hash of an element that is no cell. */
    static final int NONE = -1;

    /** How far z may vary in a 2D mesh, as a share of the mesh's extent. */
    private static final double FLATNESS = 1e-6;

    private final Elements elements;
    final int dimension;
    private final List<Shape> shapes = new ArrayList<>();
    private final int[] cellOfElement;
    private final int[] elementOfCell;

    /** For each shape, one past the number of its last cell. */
    private final int[] ends;

    private final int order;
    private final int[] nodeNumbers;
    private int nodeCount;

    ListedCells(Elements elements, int listedNodes) {
        this.elements = elements;
        int highest = 0;
        for (ElementType type : elements.present()) {
            highest = Math.max(highest, type.dimension());
        }
        dimension = highest;
        for (ElementType type : elements.present()) {
            if (type.dimension() == dimension && !shapes.contains(type.shape())) {
                shapes.add(type.shape());
            }
        }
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
        ends = new int[shapes.size()];
        for (int b = 0; b < ends.length; b++) {
            ends[b] = numberCells(shapes.get(b), b == 0 ? 0 : ends[b - 1]);
        }
        order = anyCell(type -> type.order() == 2) ? 2 : 1;
        nodeNumbers = new int[listedNodes];
        numberNodes();
    }

    private boolean anyCell(Predicate<ElementType> test) {
        for (ElementType type : elements.present()) {
            if (type.dimension() == dimension && test.test(type)) {
                return Searches.first(cellCount(), 1, cell -> test.test(elements.type(elementOfCell[cell])))
                        != Searches.NONE;
            }
        }
        return false;
    }

    private int cellCount() {
        return ends[ends.length - 1];
    }

    /**
     * Numbers a shape's cells from the first on, and returns the next number. A cell that is listed again, as format 2.2
     * does for each of its groups, is found among those with the same hash of their vertices.
     */
    private int numberCells(Shape shape, int first) {
        Loops host = Loops.host();
        int count = elements.count();
        int vertices = shape.vertexCount();
        int[] hashes = new int[count];
        Ints collapsed = Ints.of(new int[] {count});
        host.forEach(count, 10L * count, element -> {
            hashes[element] = elements.type(element).shape() == shape ? hash(element, vertices, collapsed) : NONE;
        });
        if (collapsed.read(0) < count) {
            throw new IllegalArgumentException(
                    elements.name(collapsed.read(0)) + " is collapsed: it has the same node at two of its vertices");
        }
        Sorts.Groups alike = Sorts.group(host, Ints.of(hashes), count);
        int[] originals = new int[count];
        int[] ranks = new int[count];
        host.forEach(count, 10L * count, element -> {
            originals[element] = hashes[element] == NONE ? NONE : original(element, vertices, alike, hashes[element]);
            ranks[element] = originals[element] == element ? 1 : 0;
        });
        int end = first + (int) Scans.exclusive(host, Ints.of(ranks));
        host.forEach(count, 2L * count, element -> {
            if (originals[element] != NONE) {
                int cell = first + ranks[originals[element]];
                cellOfElement[element] = cell;
                elementOfCell[cell] = originals[element];
            }
        });
        return end;
    }

    /** A number below the count of elements, whatever the order of the vertices. It notes the first collapsed element. */
    private int hash(int element, int vertices, Ints collapsed) {
        long sum = 0;
        for (int i = 0; i < vertices; i++) {
            int node = elements.node(element, i);
            if (has(element, i, node)) {
                collapsed.lowerTo(0, element);
            }
            long mixed = (node + 1) * 0x9E3779B97F4A7C15L;
            sum += (mixed ^ (mixed >>> Integer.SIZE)) * 0x9E3779B97F4A7C15L;
        }
        return (int) Math.unsignedMultiplyHigh(sum, elements.count());
    }

    /** Whether a node is among an element's first few. */
    private boolean has(int element, int few, int node) {
        for (int i = 0; i < few; i++) {
            if (elements.node(element, i) == node) {
                return true;
            }
        }
        return false;
    }

    /** The first element with the same vertices. */
    private int original(int element, int vertices, Sorts.Groups alike, int hash) {
        for (int k = alike.starts().get(hash); ; k++) {
            int other = alike.members().get(k);
            int same = other == element ? vertices : 0;
            while (same < vertices && has(other, vertices, elements.node(element, same))) {
                same++;
            }
            if (same == vertices) {
                return other;
            }
        }
    }

    private void numberNodes() {
        Loops.host().forEach(cellCount(), 10L * cellCount(), cell -> {
            int element = elementOfCell[cell];
            for (int i = 0, count = elements.type(element).nodeCount(); i < count; i++) {
                // A write would take the cache line from the other cores.
                if (nodeNumbers[elements.node(element, i)] == 0) {
                    nodeNumbers[elements.node(element, i)] = 1;
                }
            }
        });
        for (int node = 0; node < nodeNumbers.length; node++) {
            nodeNumbers[node] = nodeNumbers[node] == 0 ? NONE : nodeCount++;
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
        if (directions == dimension && nodeCount == nodeNumbers.length) {
            return listed;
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

    /** Whether the {@link #blocks} have nodes that are {@link CellTables#MISSING}, since they were not listed. */
    boolean lacksNodes() {
        return anyCell(type -> type.nodeCount() < type.shape().nodeCount(order));
    }

    /** If any cell is of order 2 then all are. */
    List<CellBlock> blocks() {
        List<CellBlock> blocks = new ArrayList<>();
        for (int b = 0; b < ends.length; b++) {
            int first = b == 0 ? 0 : ends[b - 1];
            int each = shapes.get(b).nodeCount(order);
            int[] nodes = new int[MeshData.length((long) (ends[b] - first) * each)];
            Loops.host().forEach(ends[b] - first, 4L * nodes.length, cell -> {
                int element = elementOfCell[first + cell];
                ElementType type = elements.type(element);
                if (type.nodeCount() < each) {
                    Arrays.fill(nodes, cell * each, (cell + 1) * each, CellTables.MISSING);
                }
                for (int i = 0; i < type.nodeCount(); i++) {
                    nodes[cell * each + type.place(order, i)] = node(elements.node(element, i));
                }
            });
            blocks.add(new CellBlock(shapes.get(b), order, first, nodes));
        }
        return List.copyOf(blocks);
    }
}
