package dev.jceed.internal.fem.mesh;

import dev.jceed.internal.fem.mesh.MeshListing.Elements;
import dev.jceed.internal.fem.mesh.MeshListing.ListedGroup;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the elements of listed groups among the cells of a mesh, and among their faces, edges and vertices. */
final class ListedGroups {
    private static final List<String> ENTITIES = List.of("a vertex", "an edge", "a face");

    private final Elements elements;
    private final ListedCells cells;
    private final MeshData mesh;
    private final Map<Integer, Incidence> incidences = new HashMap<>();

    ListedGroups(Elements elements, ListedCells cells, MeshData mesh, Incidence facets) {
        this.elements = elements;
        this.cells = cells;
        this.mesh = mesh;
        incidences.put(mesh.dimension() - 1, facets);
    }

    List<MeshGroup> parts(List<ListedGroup> groups) {
        return groups.stream()
                .filter(group -> group.dimension() <= mesh.dimension())
                .map(this::part)
                .toList();
    }

    /** Files often hold a stray point or curve that nobody uses, so one is an error only when its group is asked for. */
    private MeshGroup part(ListedGroup group) {
        long[] codes = Arrays.stream(group.elements()).mapToLong(this::code).toArray();
        Optional<String> flaw = IntStream.range(0, codes.length)
                .filter(i -> codes[i] == Incidence.NONE)
                .mapToObj(i -> "its " + elements.name(group.elements()[i]) + " is not "
                        + ENTITIES.get(group.dimension()) + " of any cell")
                .findFirst()
                .or(group::flaw);
        EntitySet members =
                EntitySet.of(group.dimension(), Arrays.stream(codes).filter(code -> code != Incidence.NONE));
        return new MeshGroup(group.name(), group.number(), members, members.size() == 0, flaw);
    }

    private long code(int element) {
        Shape shape = elements.type(element).shape();
        if (shape.dimension() == mesh.dimension()) {
            return EntitySet.code(cells.cellOf(element), 0);
        }
        int[] vertices = new int[shape.vertexCount()];
        for (int i = 0; i < vertices.length; i++) {
            vertices[i] = cells.node(elements.node(element, i));
            if (vertices[i] == ListedCells.NONE) {
                return Incidence.NONE;
            }
        }
        return incidences
                .computeIfAbsent(shape.dimension(), dimension -> new Incidence(mesh, dimension, (first, next) -> {}))
                .find(vertices);
    }
}
