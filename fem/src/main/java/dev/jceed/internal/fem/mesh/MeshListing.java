package dev.jceed.internal.fem.mesh;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Gathers elements of all dimensions and their groups as a file or a user lists them: unchecked, in any order and
 * orientation, and perhaps more than once. It grows with what it is given, and serves for one mesh.
 */
public final class MeshListing {
    private final List<ElementType> types = new ArrayList<>();
    private final IntStream.Builder starts = IntStream.builder();
    private final IntStream.Builder nodes = IntStream.builder();
    private final LongStream.Builder labels = LongStream.builder();
    private final List<ListedGroup> groups = new ArrayList<>();
    private int entries;

    /** @param elements by their places in the listing */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record ListedGroup(String name, OptionalInt number, int dimension, int[] elements, Optional<String> flaw) {}

    /** The finished listing. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Elements(List<ElementType> types, int[] starts, int[] nodes, long[] labels) {
        int count() {
            return starts.length;
        }

        ElementType type(int element) {
            return types.get(element);
        }

        int node(int element, int listed) {
            return nodes[starts[element] + listed];
        }

        String name(int element) {
            return "element " + labels[element];
        }
    }

    /** The number of elements so far, which is the place of the next. */
    public int size() {
        return types.size();
    }

    /** Adds the element whose nodes, counted from 0, start at {@code from}. Errors call it by its label. */
    public void add(ElementType type, long label, int[] listed, int from) {
        starts.add(entries);
        entries = MeshData.length((long) entries + type.nodeCount());
        types.add(type);
        labels.add(label);
        for (int i = 0; i < type.nodeCount(); i++) {
            nodes.add(listed[from + i]);
        }
    }

    /** Adds a group by the indices of its elements. The flaw says why it lacks members, if that is known already. */
    public void group(String name, OptionalInt number, int dimension, int[] elements, Optional<String> flaw) {
        groups.add(new ListedGroup(name, number, dimension, elements, flaw));
    }

    /**
     * Checks the cells, which are the elements of the highest dimension, and makes them a mesh.
     *
     * @param coordinates as {@code [node][direction]}, with {@code directions} of 2 or 3
     */
    public MeshData toMesh(int directions, double[] coordinates, boolean periodic) {
        Elements elements = new Elements(
                types,
                starts.build().toArray(),
                nodes.build().toArray(),
                labels.build().toArray());
        ListedCells cells = new ListedCells(elements, coordinates.length / directions);
        double[] used = cells.coordinates(directions, coordinates);
        List<CellBlock> blocks = cells.blocks();
        if (blocks.getFirst().order() == 2) {
            used = OrderElevation.complete(cells.dimension, used, blocks);
        }
        MeshData mesh = new MeshData(
                cells.dimension,
                used,
                blocks,
                List.of(),
                EntitySet.of(0, LongStream.empty()),
                periodic,
                Subdomain.WHOLE);
        BitSet turned = Orientation.mend(mesh, cells::name);
        Facets sides = new Facets(mesh, turned, cells::name);
        Incidence facets = new Incidence(mesh, mesh.dimension() - 1, sides::meet);
        EntitySet boundary = sides.boundary(facets);
        List<MeshGroup> parts = new ListedGroups(elements, cells, mesh, facets).parts(groups);
        return new MeshData(mesh.dimension(), used, blocks, parts, boundary, periodic, Subdomain.WHOLE);
    }
}
