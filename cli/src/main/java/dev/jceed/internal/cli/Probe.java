package dev.jceed.internal.cli;

import dev.jceed.fem.Space;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/**
 * A point of {@code --probe}.
 *
 * @param place where it is read, which differs from {@code point} if that lies just outside the mesh
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Probe(Coordinates given, double[] point, double[] place) {
    /** Tells of each point that had to move. */
    static List<Probe> in(Space space, List<Coordinates> points, PrintWriter err) {
        return points.stream().map(given -> in(space, given, err)).toList();
    }

    private static Probe in(Space space, Coordinates given, PrintWriter err) {
        double[] point = given.toArray("--probe", space.mesh().dimension());
        double[] place = space.nearest(point);
        double distance = 0;
        for (int d = 0; d < point.length; d++) {
            distance = Math.hypot(distance, place[d] - point[d]);
        }
        if (distance > 0) {
            err.println(String.format(
                    Locale.ROOT,
                    "jceed: the probe %s lies %.2g outside the mesh, and is read at the nearest point",
                    given,
                    distance));
        }
        return new Probe(given, point, place);
    }
}
