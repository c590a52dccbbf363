package dev.jceed.internal.fem.mesh;

import org.jspecify.annotations.Nullable;

/** A flat triangle in space. With its last two corners equal it is a segment, and with all three a point. */
record FlatTriangle(Point3 a, Point3 b, Point3 c) {
    /** The corners in turn, without end. */
    Point3 corner(int index) {
        return index % 3 == 0 ? a : index % 3 == 1 ? b : c;
    }

    private Point3 normal() {
        return b.minus(a).cross(c.minus(a));
    }

    /** A point that is within a distance of both triangles, or null if they are further apart than that. */
    @Nullable
    Point3 pointNear(FlatTriangle other, double distance) {
        if (isBeside(other, distance) || other.isBeside(this, distance)) {
            return null;
        }
        Point3 found = pointOverFace(other, distance);
        found = found == null ? other.pointOverFace(this, distance) : found;
        for (int i = 0; i < 9 && found == null; i++) {
            found = pointNearEdges(corner(i), corner(i + 1), other.corner(i / 3), other.corner(i / 3 + 1), distance);
        }
        return found;
    }

    /** Whether the other triangle lies wholly on one side of this one's plane, and beyond a distance from it. */
    private boolean isBeside(FlatTriangle other, double distance) {
        Point3 normal = normal();
        return other.least(a, normal) > distance * normal.length()
                || other.most(a, normal) < -distance * normal.length();
    }

    /** The least coordinate of a corner along an axis through an origin. */
    double least(Point3 origin, Point3 axis) {
        return Math.min(
                a.minus(origin).dot(axis),
                Math.min(b.minus(origin).dot(axis), c.minus(origin).dot(axis)));
    }

    double most(Point3 origin, Point3 axis) {
        return -least(origin, axis.times(-1));
    }

    /** A corner of the other triangle that lies close over this one, or where one of its edges pierces this one. */
    private @Nullable Point3 pointOverFace(FlatTriangle other, double distance) {
        Point3 normal = normal();
        double reach = distance * normal.length();
        for (int i = 0; i < 3 && reach > 0; i++) {
            Point3 start = other.corner(i);
            Point3 end = other.corner(i + 1);
            double from = start.minus(a).dot(normal);
            double to = end.minus(a).dot(normal);
            if (Math.abs(from) <= reach && covers(start, normal)) {
                return start;
            }
            if (Math.min(from, to) < 0 && Math.max(from, to) > 0) {
                Point3 crossing = start.plus(from / (from - to), end.minus(start));
                if (covers(crossing, normal)) {
                    return crossing;
                }
            }
        }
        return null;
    }

    private boolean covers(Point3 point, Point3 normal) {
        for (int i = 0; i < 3; i++) {
            if (corner(i + 1).minus(corner(i)).cross(point.minus(corner(i))).dot(normal) < 0) {
                return false;
            }
        }
        return true;
    }

    /** The nearest points of two segments: start from those of their lines, and project each onto the other in turn. */
    private static @Nullable Point3 pointNearEdges(Point3 p, Point3 pEnd, Point3 q, Point3 qEnd, double distance) {
        Point3 u = pEnd.minus(p);
        Point3 v = qEnd.minus(q);
        Point3 across = u.cross(v);
        Point3 onFirst = p.plus(share(q.minus(p).cross(v).dot(across), across.dot(across)), u);
        Point3 onSecond = q.plus(share(onFirst.minus(q).dot(v), v.dot(v)), v);
        onFirst = p.plus(share(onSecond.minus(p).dot(u), u.dot(u)), u);
        return onFirst.distanceTo(onSecond) <= distance ? onFirst : null;
    }

    private static double share(double part, double whole) {
        return whole > 0 ? Math.clamp(part / whole, 0, 1) : 0;
    }
}
