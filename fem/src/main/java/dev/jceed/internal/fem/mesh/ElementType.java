package dev.jceed.internal.fem.mesh;

import java.util.Arrays;
import java.util.Optional;

/** An element as Gmsh lists it, and as users do: the vertices in turn about the base, then the other nodes. */
@SuppressWarnings("ImmutableEnumChecker") // the tables are never written
public enum ElementType {
    POINT(15, Shape.POINT, 1),
    SEGMENT_2(1, Shape.SEGMENT, 2),
    SEGMENT_3(8, Shape.SEGMENT, 3),
    TRIANGLE_3(2, Shape.TRIANGLE, 3),
    TRIANGLE_6(9, Shape.TRIANGLE, 6),
    QUADRILATERAL_4(3, Shape.QUADRILATERAL, 4),
    QUADRILATERAL_8(16, Shape.QUADRILATERAL, 8),
    QUADRILATERAL_9(10, Shape.QUADRILATERAL, 9),
    TETRAHEDRON_4(4, Shape.TETRAHEDRON, 4),
    TETRAHEDRON_10(11, Shape.TETRAHEDRON, 10),
    HEXAHEDRON_8(5, Shape.HEXAHEDRON, 8),
    HEXAHEDRON_20(17, Shape.HEXAHEDRON, 20),
    HEXAHEDRON_27(12, Shape.HEXAHEDRON, 27);

    /** The nodes of the largest type. */
    public static final int MOST_NODES = 27;

    private static final ElementType[] ALL = values();

    private final int gmshNumber;
    private final Shape shape;
    private final int[] places;

    ElementType(int gmshNumber, Shape shape, int nodeCount) {
        this.gmshNumber = gmshNumber;
        this.shape = shape;
        places = Arrays.stream(spans(shape).split(" ", -1))
                .limit(nodeCount)
                .mapToInt(span -> shape.nodeSpanning(span.chars()
                        .map(digit -> 1 << vertex(shape, digit - '0'))
                        .sum()))
                .toArray();
    }

    /** For each listed node, the listed vertices in whose middle it lies. */
    private static String spans(Shape shape) {
        return switch (shape) {
            case POINT -> "0";
            case SEGMENT -> "0 1 01";
            case TRIANGLE -> "0 1 2 01 12 02";
            case QUADRILATERAL -> "0 1 2 3 01 12 23 03 0123";
            case TETRAHEDRON -> "0 1 2 3 01 12 02 03 23 13";
            case HEXAHEDRON ->
                "0 1 2 3 4 5 6 7 01 03 04 12 15 23 26 37 45 47 56 67 0123 0145 0347 1256 2367 4567 01234567";
        };
    }

    private static int vertex(Shape shape, int listed) {
        return shape.isTensor() ? listed ^ ((listed >> 1) & 1) : listed;
    }

    public static Optional<ElementType> ofGmshNumber(int number) {
        for (ElementType type : ALL) {
            if (type.gmshNumber == number) {
                return Optional.of(type);
            }
        }
        return Optional.empty();
    }

    /** The type that has all the nodes of an order. */
    public static ElementType of(Shape shape, int order) {
        return Arrays.stream(ALL)
                .filter(type -> type.shape == shape && type.nodeCount() == shape.nodeCount(order))
                .findFirst()
                .orElseThrow();
    }

    public int gmshNumber() {
        return gmshNumber;
    }

    public Shape shape() {
        return shape;
    }

    public int dimension() {
        return shape.dimension();
    }

    public int nodeCount() {
        return places.length;
    }

    public int order() {
        return nodeCount() > shape.vertexCount() ? 2 : 1;
    }

    /** Where a listed node stands among the nodes of a {@link CellBlock} whose order is this type's or higher. */
    public int place(int blockOrder, int listed) {
        return blockOrder == 1 ? vertex(shape, listed) : places[listed];
    }
}
