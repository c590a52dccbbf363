package dev.jceed.internal.fem.gmsh;

import dev.jceed.internal.fem.mesh.ElementType;
import dev.jceed.internal.fem.mesh.MeshData;
import dev.jceed.internal.fem.mesh.MeshGroup;
import dev.jceed.internal.fem.mesh.MeshListing;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The nodes, elements and physical groups that have been read, alike for both formats. */
final class GmshContents {
    private static final Set<Integer> PRISMS = Set.of(6, 13, 18, 90, 91);
    private static final Set<Integer> PYRAMIDS = Set.of(7, 14, 19, 118, 119);

    /** A tag names a group or an entity only together with its dimension. */
    record Tag(int dimension, int tag) {}

    /** Reads a node's number in the way of a format. */
    interface NumberField {
        long read(String what) throws IOException;
    }

    private final NodeNumbers numbers = new NodeNumbers();
    private final DoubleStream.Builder coordinates = DoubleStream.builder();
    private final MeshListing listing = new MeshListing();
    private final SortedMap<Tag, IntStream.Builder> groups =
            new TreeMap<>(Comparator.comparingInt(Tag::dimension).thenComparingInt(Tag::tag));
    private final Map<Tag, String> names = new HashMap<>();
    private final Map<Integer, String> namesOfAnyDimension = new HashMap<>();
    private final int[] nodes = new int[ElementType.MOST_NODES];

    void addNode(NumberReader fields, long number) {
        if (numbers.count() == NodeNumbers.MOST) {
            throw fields.error("the mesh is too large: a file may have " + NodeNumbers.MOST + " nodes at most");
        }
        if (!numbers.add(number)) {
            throw fields.error("node " + number + " is listed twice");
        }
    }

    boolean skipsNodeNumbers() {
        return numbers.hasGaps();
    }

    /** Reads the coordinates of the first node that has none yet. */
    void readCoordinates(NumberReader fields) throws IOException {
        for (int d = 0; d < 3; d++) {
            coordinates.add(fields.real("a node's coordinate"));
        }
    }

    static ElementType readType(NumberReader fields) throws IOException {
        int number = fields.integer("an element type");
        return ElementType.ofGmshNumber(number).orElseThrow(() -> {
            boolean prism = PRISMS.contains(number);
            return fields.error(
                    prism || PYRAMIDS.contains(number)
                            ? "the mesh has " + (prism ? "prisms" : "pyramids") + " (element type " + number
                                    + "), which are not supported. Mesh with tetrahedra only, or hexahedra only"
                            : "element type " + number + " is not supported. Use triangles, quadrilaterals,"
                                    + " tetrahedra or hexahedra, of order 1 or 2");
        });
    }

    /** Reads an element's nodes. */
    void readElement(NumberReader fields, ElementType type, long label, NumberField field) throws IOException {
        for (int i = 0; i < type.nodeCount(); i++) {
            long number = field.read("an element's node");
            nodes[i] = numbers.place(number);
            if (nodes[i] == NodeNumbers.UNKNOWN) {
                throw fields.error(
                        "element " + label + " has node " + number + ", which no $Nodes section before it lists");
            }
        }
        listing.add(type, label, nodes, 0);
    }

    /** The number of elements so far, which is the index of the next. */
    int elementCount() {
        return listing.size();
    }

    /** The indices of a group's elements. A tag's sign only gives their orientation. */
    IntStream.Builder group(int dimension, int tag) {
        return groups.computeIfAbsent(new Tag(dimension, Math.abs(tag)), key -> IntStream.builder());
    }

    void name(int dimension, int tag, String name) {
        groups.putIfAbsent(new Tag(dimension, Math.abs(tag)), IntStream.builder());
        if (!name.isBlank()) {
            names.put(new Tag(dimension, Math.abs(tag)), name);
        }
    }

    /** Names the groups of every dimension that have a tag. */
    void name(int tag, String name) {
        if (!name.isBlank()) {
            namesOfAnyDimension.put(Math.abs(tag), name);
        }
    }

    /** @param whyGroupsAreEmpty the flaw of every group, if none has an element */
    MeshData toMesh(boolean periodic, String whyGroupsAreEmpty) {
        Map<Tag, int[]> members = new LinkedHashMap<>();
        groups.forEach((key, elements) -> members.put(key, elements.build().toArray()));
        boolean allEmpty = members.values().stream().allMatch(elements -> elements.length == 0);
        members.forEach((key, elements) -> listing.group(
                names.getOrDefault(
                        key,
                        namesOfAnyDimension.getOrDefault(key.tag(), MeshGroup.kind(key.dimension()) + " " + key.tag())),
                OptionalInt.of(key.tag()),
                key.dimension(),
                elements,
                allEmpty ? Optional.of(whyGroupsAreEmpty) : Optional.empty()));
        return listing.toMesh(3, coordinates.build().toArray(), periodic);
    }
}
