package dev.jceed.internal.fem.mesh;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells from the boundary alone whether two cells cover a point: a ray from it then leaves the mesh twice more often than
 * it enters. It also tells a real overlap from the slivers between two meshes of one curved surface.
 */
final class OverlapProbe {
    /** Directions to which no mesh is likely to be aligned. A ray may still graze an edge, so all must find an overlap. */
    private static final List<Point3> RAYS = List.of(
            new Point3(0.7236411, 0.4318977, 0.5383129),
            new Point3(-0.3917453, 0.8129371, -0.4309717),
            new Point3(-0.2871913, -0.6934571, 0.6608237));

    /** Facets whose normals have a greater cosine than this (65 degrees) lie on one smooth surface. */
    private static final double SMOOTH = 0.42;

    /** Facets whose normals have a lesser cosine than this (120 degrees) face each other. */
    static final double FACING = -0.5;

    /** The allowance of a flat facet, as a share of its size. It covers coordinates that were rounded to a few digits. */
    private static final double FLAT_ALLOWANCE = 1e-3;

    private final BoundarySurface surface;
    private final BoxTree tree;

    /** How far each facet may lie from the surface that it was meshed on. */
    private final double[] allowances;

    private @Nullable BoxTree allowanceTree;

    OverlapProbe(BoundarySurface surface, BoxTree tree) {
        this.surface = surface;
        this.tree = tree;
        allowances = new double[surface.count()];
    }

    /** Done when first needed, since a sound mesh needs no allowances. */
    private BoxTree allowanceTree() {
        if (allowanceTree == null) {
            Arrays.setAll(
                    allowances, facet -> Math.max(FLAT_ALLOWANCE * surface.size(facet), surface.tolerance(facet)));
            tree.forEachPair(this::allowForCurvature);
            allowanceTree = surface.tree(allowances);
        }
        return allowanceTree;
    }

    /**
     * On a regular mesh of a sphere, a facet sags by its distance from a neighbour times their angle, over 2 if they have a
     * side in common, and over 8 if just a vertex.
     */
    private void allowForCurvature(int facet, int other) {
        int shared = surface.sharedVertices(facet, other);
        if (shared != 0 && surface.cosine(facet, other) > SMOOTH) {
            double sag = surface.centre(facet).distanceTo(surface.centre(other))
                    * surface.normal(facet).distanceTo(surface.normal(other))
                    / (surface.isSide(shared) ? 2 : 8);
            allowances[facet] = Math.max(allowances[facet], sag);
            allowances[other] = Math.max(allowances[other], sag);
        }
    }

    /** @param tolerance well under the point's distance from the boundary */
    boolean isCoveredTwice(Point3 point, double tolerance) {
        return RAYS.stream().allMatch(ray -> covers(point, ray, tolerance) > 1);
    }

    private int covers(Point3 point, Point3 direction, double tolerance) {
        Point3 ray = new Point3(direction.x(), direction.y(), surface.dimension() == 2 ? 0 : direction.z()).unit();
        Point3 across = new Point3(-ray.y(), ray.x(), 0).unit();
        List<Point3> axes = List.of(ray, across, ray.cross(across));
        int[] exits = {0};
        tree.forEachOnRay(
                point.toArray(), ray.toArray(), facet -> exits[0] += surface.exits(facet, point, axes, tolerance));
        return exits[0];
    }

    /** Whether a point lies within the allowance of a facet, and as near to another that faces it. */
    boolean isInSliver(Point3 point) {
        return near(allowanceTree(), point, 0)
                .filter(facet -> surface.isNear(point, facet, allowances[facet]))
                .anyMatch(facet -> near(tree, point, allowances[facet])
                        .anyMatch(other -> surface.cosine(facet, other) < FACING
                                && surface.isNear(point, other, allowances[facet])));
    }

    private static IntStream near(BoxTree boxes, Point3 point, double distance) {
        IntStream.Builder facets = IntStream.builder();
        boxes.forEachNear(point.toArray(), distance, facets::add);
        return facets.build();
    }
}
