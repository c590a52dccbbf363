package dev.jceed.internal.fem.mesh;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A curved triangle within a facet, or in 2D a segment. It is approximated by its chord, the flat triangle through its
 * corners, with a bound on the distance between the two (the bulge). If the bulge makes a query inconclusive, the triangle
 * is bisected, so answers hold for the curved facet.
 */
final class FacetTriangle {
    /** A quadratic deviates by at most 4/3 of its deviation at the edge midpoints. The rest allows for higher terms. */
    private static final double OVERSHOOT = 1.5;

    /** After so many halvings a piece counts as flat. */
    private static final int DEEPEST = 64;

    /**
     * The most bisections for one pair. A contact is reached in a few dozen. Curved sheets that run side by side without
     * touching, as the two faces of a foil do, would need about as many as their bulge is times their gap.
     */
    private static final int MOST_BISECTIONS = 4096;

    private final UnaryOperator<Point3> geometry;
    private final FlatTriangle reference;
    private final FlatTriangle chord;
    private final int depth;
    private final double bulge;

    /** The edge that bulges most, by the corner at which it starts. */
    private int worstEdge;

    /** @param geometry the map from the facet's reference coordinates */
    FacetTriangle(UnaryOperator<Point3> geometry, FlatTriangle reference) {
        this(geometry, reference, 0);
    }

    private FacetTriangle(UnaryOperator<Point3> geometry, FlatTriangle reference, int depth) {
        this.geometry = geometry;
        this.reference = reference;
        this.depth = depth;
        chord = new FlatTriangle(
                geometry.apply(reference.a()), geometry.apply(reference.b()), geometry.apply(reference.c()));
        double worst = 0;
        for (int edge = 0; edge < 3; edge++) {
            double stray = geometry.apply(middle(reference, edge)).distanceTo(middle(chord, edge));
            if (stray > worst) {
                worst = stray;
                worstEdge = edge;
            }
        }
        double atCentre = geometry.apply(centre(reference)).distanceTo(centre(chord));
        bulge = depth == DEEPEST ? 0 : OVERSHOOT * Math.max(worst, atCentre);
    }

    /** A piece that is one point. */
    static FacetTriangle at(Point3 point) {
        return new FacetTriangle(UnaryOperator.identity(), new FlatTriangle(point, point, point));
    }

    private static Point3 middle(FlatTriangle triangle, int edge) {
        return triangle.corner(edge).halfwayTo(triangle.corner(edge + 1));
    }

    private static Point3 centre(FlatTriangle triangle) {
        return triangle.a().plus(2.0 / 3, middle(triangle, 1).minus(triangle.a()));
    }

    private boolean isSegment() {
        return reference.b().equals(reference.c());
    }

    /** Both keep this piece's orientation. */
    private List<FacetTriangle> halves() {
        int edge = isSegment() ? 0 : worstEdge;
        Point3 middle = middle(reference, edge);
        Point3 opposite = reference.corner(edge + 2);
        return List.of(
                new FacetTriangle(
                        geometry,
                        new FlatTriangle(reference.corner(edge), middle, isSegment() ? middle : opposite),
                        depth + 1),
                new FacetTriangle(geometry, new FlatTriangle(middle, reference.corner(edge + 1), opposite), depth + 1));
    }

    /** A point at which the two pieces come within about a distance of each other, or null if they do nowhere. */
    @Nullable
    Point3 pointNear(FacetTriangle other, double distance) {
        record Pair(FacetTriangle first, FacetTriangle second) {}
        Deque<Pair> pending = new ArrayDeque<>(List.of(new Pair(this, other)));
        for (int bisections = 0; !pending.isEmpty() && bisections < MOST_BISECTIONS; ) {
            Pair pair = pending.pop();
            boolean swapped = pair.first.bulge < pair.second.bulge;
            FacetTriangle rounder = swapped ? pair.second : pair.first;
            FacetTriangle flatter = swapped ? pair.first : pair.second;
            Point3 near = rounder.chord.pointNear(flatter.chord, distance + rounder.bulge + flatter.bulge);
            if (near != null) {
                if (rounder.bulge <= distance / 4) {
                    return near;
                }
                rounder.halves().reversed().forEach(half -> pending.push(new Pair(half, flatter)));
                bisections++;
            }
        }
        return null;
    }

    /** Whether the piece keeps clear of the plane through an origin with a unit normal. */
    private boolean isToOneSide(Point3 origin, Point3 normal) {
        return chord.least(origin, normal) > bulge || chord.most(origin, normal) < -bulge;
    }

    /**
     * How often a ray passes through the piece along the facet's own normal, less how often against it.
     *
     * @param axes orthonormal and right-handed: the ray's direction, and two across it, of which the last is z in 2D
     * @param tolerance the bulge that may be ignored
     */
    int crossings(Point3 origin, List<Point3> axes, double tolerance) {
        Point3 ray = axes.getFirst();
        if (chord.most(origin, ray) < -bulge || isToOneSide(origin, axes.get(1)) || isToOneSide(origin, axes.get(2))) {
            return 0;
        }
        for (int edge = 0; edge < 3; edge++) {
            // A long thin piece is best seen along its edges.
            if (isToOneSide(
                    origin,
                    chord.corner(edge + 1).minus(chord.corner(edge)).cross(ray).unit())) {
                return 0;
            }
        }
        if (bulge > tolerance) {
            return halves().stream()
                    .mapToInt(half -> half.crossings(origin, axes, tolerance))
                    .sum();
        }
        Point3 a = chord.a().minus(origin);
        Point3 b = chord.b().minus(origin);
        if (isSegment()) {
            double sense = Math.signum(a.cross(b).z());
            return sense * a.cross(ray).z() > 0 && sense * ray.cross(b).z() >= 0 ? (int) sense : 0;
        }
        // The ray must lie on the inner side of the three planes through its origin and an edge.
        double sense = Math.signum(a.dot(b.minus(a).cross(chord.c().minus(chord.a()))));
        for (int edge = 0; edge < 3; edge++) {
            Point3 start = chord.corner(edge);
            if (sense
                            * start.minus(origin)
                                    .cross(chord.corner(edge + 1).minus(start))
                                    .dot(ray)
                    < 0) {
                return 0;
            }
        }
        return (int) sense;
    }
}
