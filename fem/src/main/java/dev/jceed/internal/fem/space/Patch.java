package dev.jceed.internal.fem.space;

import dev.jceed.internal.fem.mesh.CellBlock;
import dev.jceed.internal.fem.mesh.EntitySet;
import dev.jceed.internal.fem.mesh.MeshData;
import dev.jceed.internal.fem.mesh.Shape;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Cells or facets of one shape, which are the elements of one operator. A facet's nodes are listed so that its own normal
 * points out of its cell.
 */
public final class Patch {
    /** Which of its block's cells a patch has. */
    enum Extent {
        ALL,
        ALL_AT_INTERFACE,
        ALL_INTERIOR,
        SOME
    }

    private final Shape shape;
    private final int[] cells;

    /** Which of its cell's facets each element is; null for cells. */
    private final int @Nullable [] facets;

    private final Extent extent;
    private final boolean interior;

    private Patch(Shape shape, int[] cells, int @Nullable [] facets, Extent extent, boolean interior) {
        this.shape = shape;
        this.cells = cells;
        this.facets = facets;
        this.extent = extent;
        this.interior = interior;
    }

    /** All cells, a patch for each block. */
    public static List<Patch> ofCells(Numbering numbering) {
        return ofCells(numbering, _ -> true).toList();
    }

    /** The patches of a set of cells or of facets. All ranks get as many, and each has an element on some rank. */
    public static List<Patch> of(Numbering numbering, EntitySet members) {
        MeshData mesh = numbering.mesh();
        int[] cells = IntStream.range(0, members.size()).map(members::cell).toArray();
        if (members.dimension() == mesh.dimension()) {
            BitSet chosen = new BitSet();
            Arrays.stream(cells).forEach(chosen::set);
            return ofCells(numbering, chosen::get)
                    .filter(patch -> mesh.ranks().any(patch.size() > 0))
                    .toList();
        }
        int[] facets = IntStream.range(0, members.size()).map(members::local).toArray();
        // Shapes mix only in 2D, where every facet is a segment.
        Shape shape = mesh.blocks().getFirst().shape().entityShape(members.dimension());
        return List.of(new Patch(shape, cells, facets, Extent.SOME, false));
    }

    private static Stream<Patch> ofCells(Numbering numbering, IntPredicate chosen) {
        return numbering.mesh().blocks().stream().map(block -> {
            int end = block.firstCell() + block.cellCount();
            int[] cells = Arrays.stream(numbering.order())
                    .filter(cell -> cell >= block.firstCell() && cell < end && chosen.test(cell))
                    .toArray();
            return new Patch(
                    block.shape(), cells, null, cells.length == block.cellCount() ? Extent.ALL : Extent.SOME, false);
        });
    }

    /** On several ranks, splits it into the cells at the partition interface and the interior ones, to overlap communication. */
    public List<Patch> splitAtInterface(MeshData mesh) {
        return mesh.ranks().isAlone() || isFacets() ? List.of(this) : List.of(side(mesh, false), side(mesh, true));
    }

    private Patch side(MeshData mesh, boolean off) {
        int[] chosen = Arrays.stream(cells)
                .filter(cell -> mesh.touchesInterface(cell) != off)
                .toArray();
        Extent part = extent != Extent.ALL ? Extent.SOME : off ? Extent.ALL_INTERIOR : Extent.ALL_AT_INTERFACE;
        return new Patch(shape, chosen, null, part, off);
    }

    /** Whether this is the interior half of a split, whose cells have no node of another rank. */
    public boolean isInterior() {
        return interior;
    }

    public Shape shape() {
        return shape;
    }

    public int size() {
        return cells.length;
    }

    /** The mesh's number for the cell that an element is, or is a facet of. */
    public int cell(int element) {
        return cells[element];
    }

    public boolean isFacets() {
        return facets != null;
    }

    Extent extent() {
        return extent;
    }

    /** The numbers of the elements' nodes, as {@code [element][node]}. */
    public int[] nodes(Numbering numbering) {
        Element own = numbering.element(shape);
        int each = own.nodeCount();
        Map<Shape, int[][]> onFacets = isFacets() ? facetNodes(numbering, own) : Map.of();
        int[][] whole = {IntStream.range(0, each).toArray()};
        int[] nodes = new int[MeshData.length((long) size() * each)];
        for (int element = 0; element < size(); element++) {
            int cell = cells[element];
            int[] locals = onFacets.getOrDefault(numbering.elementOf(cell).shape(), whole)[
                    facets != null ? facets[element] : 0];
            int[] table = numbering.table(cell);
            int start = numbering.start(cell);
            for (int node = 0; node < each; node++) {
                nodes[element * each + node] = table[start + locals[node]];
            }
        }
        return nodes;
    }

    private static Map<Shape, int[][]> facetNodes(Numbering numbering, Element own) {
        int[] mirrored = own.mirrored();
        Map<Shape, int[][]> byShape = new EnumMap<>(Shape.class);
        for (CellBlock block : numbering.mesh().blocks()) {
            Shape cell = block.shape();
            int[][] locals = new int[cell.facetCount()][];
            Arrays.setAll(locals, facet -> {
                int[] nodes = numbering.element(cell).nodesOn(cell.dimension() - 1, facet);
                return cell.facetSign(facet) > 0
                        ? nodes
                        : Arrays.stream(mirrored).map(node -> nodes[node]).toArray();
            });
            byShape.put(cell, locals);
        }
        return byShape;
    }
}
