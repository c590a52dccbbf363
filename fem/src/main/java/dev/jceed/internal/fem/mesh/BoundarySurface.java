package dev.jceed.internal.fem.mesh;

import dev.jceed.internal.fem.ranks.Collectives;
import dev.jceed.internal.loop.Loops;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A standalone copy of the boundary facets of a whole mesh, with three coordinates for each node. */
final class BoundarySurface {
    /** Points coincide if they are closer than this share of the smallest width of their cells. */
    static final double COINCIDENT = 1e-6;

    /** The rounding error of a coordinate that has been written as text and worked on, in units of its last place. */
    private static final double ROUNDING_ULPS = 32;

    /** The Lebesgue constant: a bound on a quadratic on a facet whose nodal values are at most 1. */
    private static final double LEBESGUE = 1.7;

    private final Shape shape;
    private final int order;
    private final int vertices;
    private final int count;

    /** As {@code [facet][node][3]}. The centre of the facet's cell follows as one more node. */
    private final double[] nodes;

    private final int nodeStride;

    /** Where each vertex starts among a facet's {@link #nodes}. */
    private final int[] vertexOffsets;

    /** For each facet, numbers for its vertices that are the same on all ranks, its cell's number, and its sign. */
    private final long[] labels;

    private final int labelStride;

    /** The shape functions at the 3 x 3 reference points with coordinates of -1, 0 and 1. */
    private final double[][] gridWeights = new double[9][];

    private final double[] centres;
    private final double[] normals;
    private final double[] sizes;
    private final double[] tolerances;

    /** How far each facet may reach beyond the convex hull of its vertices. */
    private final double[] bulges;

    private BoundarySurface(Shape shape, int order, double[] nodes, long[] labels) {
        this.shape = shape;
        this.order = order;
        this.nodes = nodes;
        this.labels = labels;
        vertices = shape.vertexCount();
        nodeStride = 3 * (shape.nodeCount(order) + 1);
        vertexOffsets = new int[vertices];
        Arrays.setAll(vertexOffsets, vertex -> 3 * shape.vertexNode(order, vertex));
        labelStride = vertices + 2;
        count = labels.length / labelStride;
        centres = new double[3 * count];
        normals = new double[3 * count];
        sizes = new double[count];
        tolerances = new double[count];
        bulges = new double[count];
        Arrays.setAll(gridWeights, i -> weights(i % 3 - 1, i / 3 - 1));
        double middle = shape.isTensor() ? 0 : 1.0 / 3;
        double[] centreWeights = weights(middle, middle);
        double rounding = rounding(nodes);
        Loops.host().forEach(count, 100L * count, facet -> {
            store(node(facet, 0).plus(1, offset(facet, centreWeights)), centres, facet);
            measure(facet, rounding);
            bulges[facet] = order == 1 ? 0 : LEBESGUE * furthestFromStraight(facet);
        });
    }

    /** Gathers the boundary on rank 0, and is empty elsewhere. The partition interface is no part of it. */
    static Optional<BoundarySurface> of(MeshData mesh) {
        int dimension = mesh.dimension();
        Collectives ranks = mesh.ranks();
        Shape shape = mesh.blocks().getFirst().shape().entityShape(dimension - 1);
        EntitySet boundary = mesh.boundary();
        int nodeStride = 3 * (shape.nodeCount(mesh.order()) + 1);
        int labelStride = shape.vertexCount() + 2;
        double[] nodes = new double[MeshData.length((long) boundary.size() * nodeStride)];
        long[] labels = new long[boundary.size() * labelStride];
        long firstOwn = (long) ranks.rank() << Integer.SIZE;
        Loops.host().forEach(boundary.size(), 4L * nodes.length, facet -> {
            int at = facet * nodeStride;
            int label = facet * labelStride;
            int cell = boundary.cell(facet);
            int local = boundary.local(facet);
            CellBlock block = mesh.blockOf(cell);
            int start = (cell - block.firstCell()) * block.nodesPerCell();
            for (int node : block.shape().entityNodes(block.order(), dimension - 1, local)) {
                System.arraycopy(mesh.coordinates(), block.nodes()[start + node] * dimension, nodes, at, dimension);
                at += 3;
            }
            System.arraycopy(mesh.centre(cell), 0, nodes, at, dimension);
            for (int vertex : block.shape().entityVertices(dimension - 1, local)) {
                int node = block.vertex(cell - block.firstCell(), vertex);
                long name = mesh.piece().name(node);
                labels[label++] = name == Subdomain.UNSHARED ? ~(firstOwn + node) : name;
            }
            labels[label++] = mesh.cellNumber(cell);
            labels[label] = block.shape().facetSign(local);
        });
        double[] allNodes = ranks.isAlone() ? nodes : Collectives.doubles(ranks.gather(Collectives.bits(nodes)));
        long[] allLabels = ranks.isAlone() ? labels : ranks.gather(labels);
        return allLabels.length == 0
                ? Optional.empty()
                : Optional.of(new BoundarySurface(shape, mesh.order(), allNodes, allLabels));
    }

    /** The distance under which points with such coordinates cannot be told apart. */
    static double rounding(double[] coordinates) {
        double largest = 0;
        for (double x : coordinates) {
            largest = Math.abs(x) > largest ? Math.abs(x) : largest;
        }
        return ROUNDING_ULPS * Math.ulp(largest);
    }

    private static void store(Point3 point, double[] into, int facet) {
        into[3 * facet] = point.x();
        into[3 * facet + 1] = point.y();
        into[3 * facet + 2] = point.z();
    }

    /** The tolerance follows the thinner of the facet and its cell, so that the sides of a thin wall stay apart. */
    private void measure(int facet, double rounding) {
        Point3 diagonal = vertex(facet, vertices - 1).minus(vertex(facet, 0));
        Point3 area = vertices == 2
                ? diagonal.cross(new Point3(0, 0, 1))
                : diagonal.cross(vertex(facet, 2).minus(vertex(facet, 1)));
        Point3 normal = area.unit().times(sign(facet));
        store(normal, normals, facet);
        double shortest = Double.POSITIVE_INFINITY;
        for (int i = 1; i < vertices; i++) {
            for (int j = 0; j < i; j++) {
                double length = vertex(facet, i).distanceTo(vertex(facet, j));
                sizes[facet] = Math.max(sizes[facet], length);
                shortest = Math.min(shortest, length);
            }
        }
        double width = vertices == 2 ? shortest : Math.min(shortest, area.length() / sizes[facet]);
        Point3 inward =
                node(facet, shape.nodeCount(order)).minus(vertex(facet, 0).halfwayTo(vertex(facet, vertices - 1)));
        double thinnest = Math.max(Math.min(width, Math.abs(inward.dot(normal))), COINCIDENT * sizes[facet]);
        tolerances[facet] = Math.max(COINCIDENT * thinnest, rounding);
    }

    private double furthestFromStraight(int facet) {
        double furthest = 0;
        for (int node = 0; node < shape.nodeCount(2); node++) {
            int span = shape.span(node);
            Point3 stray = new Point3(0, 0, 0);
            for (int left = span; left != 0; left &= left - 1) {
                stray = stray.plus(1, node(facet, node).minus(vertex(facet, Integer.numberOfTrailingZeros(left))));
            }
            furthest = Math.max(furthest, stray.length() / Integer.bitCount(span));
        }
        return furthest;
    }

    private Point3 node(int facet, int node) {
        return Point3.of(nodes, facet * nodeStride + 3 * node);
    }

    private Point3 vertex(int facet, int vertex) {
        return Point3.of(nodes, facet * nodeStride + vertexOffsets[vertex]);
    }

    private double[] weights(double s, double t) {
        return GeometrySamples.functions(shape, order, vertices == 2 ? new double[] {s} : new double[] {s, t});
    }

    /** A point of the facet, relative to its first node, which avoids cancellation far from the origin. */
    private Point3 offset(int facet, double[] weights) {
        double x = 0;
        double y = 0;
        double z = 0;
        for (int node = 1, first = facet * nodeStride; node < weights.length; node++) {
            x += weights[node] * (nodes[first + 3 * node] - nodes[first]);
            y += weights[node] * (nodes[first + 3 * node + 1] - nodes[first + 1]);
            z += weights[node] * (nodes[first + 3 * node + 2] - nodes[first + 2]);
        }
        return new Point3(x, y, z);
    }

    /** The map from reference coordinates. It is at most quadratic in each, so the grid determines it for every shape. */
    private UnaryOperator<Point3> geometry(int facet) {
        Point3 origin = node(facet, 0);
        Point3[] grid = new Point3[gridWeights.length];
        Arrays.setAll(grid, i -> offset(facet, gridWeights[i]));
        return at -> origin.plus(
                1,
                parabola(
                        parabola(grid[0], grid[1], grid[2], at.x()),
                        parabola(grid[3], grid[4], grid[5], at.x()),
                        parabola(grid[6], grid[7], grid[8], at.x()),
                        at.y()));
    }

    private static Point3 parabola(Point3 before, Point3 middle, Point3 after, double s) {
        double a = s * (s - 1) / 2;
        double b = 1 - s * s;
        double c = s * (s + 1) / 2;
        return new Point3(
                a * before.x() + b * middle.x() + c * after.x(),
                a * before.y() + b * middle.y() + c * after.y(),
                a * before.z() + b * middle.z() + c * after.z());
    }

    /** The dimension of the mesh. */
    int dimension() {
        return shape.dimension() + 1;
    }

    int count() {
        return count;
    }

    /** The vertices of each facet, which are as many as its sides. */
    int vertexCount() {
        return vertices;
    }

    Point3 centre(int facet) {
        return Point3.of(centres, 3 * facet);
    }

    /** The outward unit normal of the facet's chord. */
    Point3 normal(int facet) {
        return Point3.of(normals, 3 * facet);
    }

    /** The cosine of the angle between two facets' normals. */
    double cosine(int facet, int other) {
        return normals[3 * facet] * normals[3 * other]
                + normals[3 * facet + 1] * normals[3 * other + 1]
                + normals[3 * facet + 2] * normals[3 * other + 2];
    }

    double size(int facet) {
        return sizes[facet];
    }

    /** The distance within which something touches the facet. */
    double tolerance(int facet) {
        return tolerances[facet];
    }

    private int sign(int facet) {
        return (int) labels[facet * labelStride + vertices + 1];
    }

    /** Whether the bits of {@link #sharedVertices} make a whole side: an edge in 3D, and a vertex in 2D. */
    boolean isSide(int shared) {
        return Integer.bitCount(shared) >= shape.dimension();
    }

    boolean sameCell(int facet, int other) {
        return labels[facet * labelStride + vertices] == labels[other * labelStride + vertices];
    }

    /** A bit for each vertex of the facet that the other has too. */
    int sharedVertices(int facet, int other) {
        int shared = 0;
        for (int i = 0; i < vertices; i++) {
            for (int j = 0; j < vertices; j++) {
                shared |= labels[facet * labelStride + i] == labels[other * labelStride + j] ? 1 << i : 0;
            }
        }
        return shared;
    }

    /** A tree of boxes around the facets, each wider by its margin. */
    BoxTree tree(double[] margins) {
        double[] boxes = new double[BoxTree.BOX * count];
        Loops.host().forEach(count, 20L * count, facet -> {
            for (int d = 0; d < 3; d++) {
                double least = Double.POSITIVE_INFINITY;
                double most = Double.NEGATIVE_INFINITY;
                for (int vertex = 0; vertex < vertices; vertex++) {
                    double x = nodes[facet * nodeStride + vertexOffsets[vertex] + d];
                    least = Math.min(least, x);
                    most = Math.max(most, x);
                }
                boxes[BoxTree.BOX * facet + d] = least - bulges[facet] - margins[facet];
                boxes[BoxTree.BOX * facet + 3 + d] = most + bulges[facet] + margins[facet];
            }
        });
        return new BoxTree(boxes);
    }

    /** A tree whose boxes meet wherever facets touch. */
    BoxTree tree() {
        return tree(tolerances);
    }

    /**
     * A bound on how far a facet reaches from its centre towards the point that starts at {@code at}, as a share of the way
     * there. This settles nearly all pairs of a sound mesh.
     */
    private double reach(int facet, double[] points, int at, double margin) {
        int centre = 3 * facet;
        double x = points[at] - centres[centre];
        double y = points[at + 1] - centres[centre + 1];
        double z = points[at + 2] - centres[centre + 2];
        double most = Double.NEGATIVE_INFINITY;
        for (int vertex : vertexOffsets) {
            int node = facet * nodeStride + vertex;
            double along = (nodes[node] - centres[centre]) * x
                    + (nodes[node + 1] - centres[centre + 1]) * y
                    + (nodes[node + 2] - centres[centre + 2]) * z;
            most = along > most ? along : most;
        }
        double squares = x * x + y * y + z * z;
        return squares == 0 ? 1 : (most + (bulges[facet] + margin) * Math.sqrt(squares)) / squares;
    }

    /** A point at which two facets come within a distance of each other, or null. */
    @Nullable
    Point3 pointNear(int facet, int other, double distance) {
        return reach(facet, centres, 3 * other, distance) + reach(other, centres, 3 * facet, 0) < 1
                ? null
                : pointNear(pieces(facet), pieces(other), distance);
    }

    /** Whether one facet's centre is within a distance of another facet. */
    boolean isCentreNear(int facet, int other, double distance) {
        return reach(other, centres, 3 * facet, distance) >= 1 && isNear(centre(facet), other, distance);
    }

    /** Whether a point is within a distance of a facet. */
    boolean isNear(Point3 point, int facet, double distance) {
        return reach(facet, point.toArray(), 0, distance) >= 1
                && pointNear(List.of(FacetTriangle.at(point)), pieces(facet), distance) != null;
    }

    private static @Nullable Point3 pointNear(List<FacetTriangle> some, List<FacetTriangle> others, double distance) {
        for (FacetTriangle piece : some) {
            for (FacetTriangle other : others) {
                Point3 near = piece.pointNear(other, distance);
                if (near != null) {
                    return near;
                }
            }
        }
        return null;
    }

    /** How often a ray leaves the mesh through a facet, less how often it enters. See {@link FacetTriangle#crossings}. */
    int exits(int facet, Point3 origin, List<Point3> axes, double tolerance) {
        int crossings = 0;
        for (FacetTriangle piece : pieces(facet)) {
            crossings += piece.crossings(origin, axes, tolerance);
        }
        return sign(facet) * crossings;
    }

    private List<FacetTriangle> pieces(int facet) {
        UnaryOperator<Point3> geometry = geometry(facet);
        return switch (vertices) {
            case 2 -> List.of(piece(geometry, 0, 1, 1));
            case 3 -> List.of(piece(geometry, 0, 1, 2));
            default -> List.of(piece(geometry, 0, 1, 3), piece(geometry, 0, 3, 2));
        };
    }

    private FacetTriangle piece(UnaryOperator<Point3> geometry, int a, int b, int c) {
        return new FacetTriangle(geometry, new FlatTriangle(corner(a), corner(b), corner(c)));
    }

    private Point3 corner(int vertex) {
        return new Point3(shape.vertexCoordinate(vertex, 0), vertices == 2 ? 0 : shape.vertexCoordinate(vertex, 1), 0);
    }
}
