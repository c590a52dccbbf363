package dev.jceed.internal.fem.mesh;

import dev.jceed.Basis;
import dev.jceed.Quadrature;
import java.util.Locale;
import java.util.function.IntPredicate;

/**
 * A reference cell. Its nodes of order 1 (the vertices) and of order 2 are in the order of {@link #basis}: x fastest,
 * then y, then z. A tensor shape spans [-1, 1] in each direction, and a simplex has the origin and the unit vectors.
 *
 * <p>An <em>entity</em> is a vertex, an edge, a face or the cell itself, known by its dimension and its local number. A
 * <em>facet</em> is an entity of one dimension less than the cell. An entity lists its vertices in ascending order,
 * which is the vertex order of its own shape. Facet {@code 2 * d + s} of a tensor shape is side {@code s} of direction
 * {@code d}, and facet {@code f} of a simplex lies opposite vertex {@code f}.
 *
 * <p>The arrays that the methods return are shared: never write to them.
 */
@SuppressWarnings("ImmutableEnumChecker") // the tables are never written
public enum Shape {
    POINT(0, true),
    SEGMENT(1, true),
    TRIANGLE(2, false),
    QUADRILATERAL(2, true),
    TETRAHEDRON(3, false),
    HEXAHEDRON(3, true);

    private final int dimension;
    private final boolean tensor;
    private final ShapeTopology topology;

    Shape(int dimension, boolean tensor) {
        this.dimension = dimension;
        this.tensor = tensor;
        topology = tensor ? ShapeTopology.cube(dimension) : ShapeTopology.simplex(dimension);
    }

    public int dimension() {
        return dimension;
    }

    public boolean isTensor() {
        return tensor;
    }

    public int vertexCount() {
        return entityCount(0);
    }

    /** The nodes of a cell of geometric order 1 or 2. */
    public int nodeCount(int order) {
        return order == 1 ? vertexCount() : topology.spans.length;
    }

    /** Where a vertex stands among the nodes of order 1 or 2. */
    public int vertexNode(int order, int vertex) {
        return order == 1 ? vertex : centreNode(0, vertex);
    }

    /** One reference coordinate of a vertex. */
    public double vertexCoordinate(int vertex, int direction) {
        return nodeCoordinate(1, vertex, direction);
    }

    /** One reference coordinate of a node of order 1 or 2. */
    public double nodeCoordinate(int order, int node, int direction) {
        int step = topology.steps[order == 1 ? centreNode(0, node) : node][direction];
        return tensor ? step - 1 : step / 2.0;
    }

    public int entityCount(int entityDimension) {
        return topology.entities[entityDimension].length;
    }

    public int facetCount() {
        return entityCount(dimension - 1);
    }

    public Shape entityShape(int entityDimension) {
        return switch (entityDimension) {
            case 0 -> POINT;
            case 1 -> SEGMENT;
            case 2 -> tensor ? QUADRILATERAL : TRIANGLE;
            default -> this;
        };
    }

    /** An entity's vertices, ascending. */
    public int[] entityVertices(int entityDimension, int entity) {
        return topology.entities[entityDimension][entity].vertices();
    }

    /** An entity's nodes among those of a cell of order 1 or 2, ascending, which is the order of its own shape. */
    public int[] entityNodes(int order, int entityDimension, int entity) {
        ShapeTopology.Entity found = topology.entities[entityDimension][entity];
        return order == 1 ? found.vertices() : found.nodes();
    }

    /** The node of order 2 in the middle of an entity. The faces and the inside of a simplex have none, and give -1. */
    public int centreNode(int entityDimension, int entity) {
        return topology.entities[entityDimension][entity].centre();
    }

    /** The vertices in whose middle a node of order 2 lies, as a set of bits. */
    public int span(int node) {
        return topology.spans[node];
    }

    /** The vertices of an entity, as a set of bits. */
    public int span(int entityDimension, int entity) {
        return topology.entities[entityDimension][entity].span();
    }

    /** The numbers from 0 to below the count that pass a test, as a set of bits. */
    public static int bits(int count, IntPredicate member) {
        int bits = 0;
        for (int i = 0; i < count; i++) {
            bits |= member.test(i) ? 1 << i : 0;
        }
        return bits;
    }

    /** The node of order 2 with this {@link #span}, or -1. */
    public int nodeSpanning(int vertices) {
        return topology.nodeSpanning(vertices);
    }

    /**
     * 1 if a facet's own normal points out of the cell, else -1. That normal is the cross product of the facet's two
     * tangents in 3D, and (t.y, -t.x) for its tangent t in 2D.
     */
    public int facetSign(int facet) {
        return (tensor ? facet / 2 + facet + 1 : facet) % 2 == 0 ? 1 : -1;
    }

    /** The Lagrange basis, on a rule of this shape or, for a tensor shape, a 1D rule. A point has none. */
    public Basis basis(int degree, Quadrature rule) {
        return switch (this) {
            case TRIANGLE -> Basis.triangle(degree, rule);
            case TETRAHEDRON -> Basis.tetrahedron(degree, rule);
            default -> Basis.lagrange(dimension, degree, rule);
        };
    }

    /** A rule for {@link #basis} that is exact to a degree: in total on a simplex, else in each direction. */
    public Quadrature rule(int exactDegree) {
        return switch (this) {
            case TRIANGLE -> Quadrature.triangleOfDegree(exactDegree);
            case TETRAHEDRON -> Quadrature.tetrahedronOfDegree(exactDegree);
            default -> Quadrature.gauss(exactDegree / 2 + 1);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
