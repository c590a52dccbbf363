package examples;

import dev.jceed.Ceed;
import dev.jceed.fem.BoxGrid;
import dev.jceed.fem.Material;
import dev.jceed.fem.MaterialPoints;
import dev.jceed.fem.PointBody;
import dev.jceed.fem.PointSnapshot;
import dev.jceed.fem.SpatialFunction;
import dev.jceed.fem.VtuSeries;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A bar vibrates along its length, by the material point method. The bar is a cloud of points in a grid that is mostly
 * empty, and its law is a lambda.
 *
 * <p>It is 1 long, clamped at x = 0, and starts with the velocity of its first mode. Its waves have the speed 10, and
 * travel its length four times in a period of 0.4.
 */
public final class Example7MaterialPoints {
    record Moduli(double lambda, double mu) {}

    record Frame(double time, PointSnapshot points) {}

    private Example7MaterialPoints() {}

    /** Takes a resource, and then a .pvd file to write for ParaView. */
    public static void main(String[] arguments) throws IOException {
        try (Ceed ceed = arguments.length == 0 ? Ceed.open() : Ceed.open(arguments[0])) {
            List<Frame> frames = vibrate(ceed);
            System.out.printf(Locale.ROOT, "period %.3f, exact 0.400%n", period(frames));
            if (arguments.length > 1) {
                VtuSeries series = VtuSeries.start(Path.of(arguments[1]));
                for (Frame frame : frames) {
                    series.add(frame.time(), frame.points());
                }
            }
        }
    }

    static List<Frame> vibrate(Ceed ceed) {
        // The Saint Venant-Kirchhoff law. With lambda = 0, Young's modulus is 2 mu.
        Material material = Material.hyperelastic(
                        new Moduli(0, 100),
                        (m, strain) -> strain.times(2 * m.mu()).plusIdentity(m.lambda() * strain.trace()))
                .withDensity(2);

        // The grid leaves room on all open sides, since a point that leaves it ends the run.
        BoxGrid grid = BoxGrid.of(new double[] {0, -0.1, -0.1}, new double[] {1.25, 0.2, 0.2}, 25, 3, 3)
                .withClamped("xmin");
        SpatialFunction zero = SpatialFunction.constant(0);
        PointBody bar = PointBody.filling(
                        grid, 2, material, (x, y, z) -> x < 1 && Math.min(y, z) > 0 && Math.max(y, z) < 0.1)
                .withVelocity((x, _, _) -> 0.22 * Math.sin(Math.PI * x / 2), zero, zero);

        List<Frame> frames = new ArrayList<>();
        try (MaterialPoints points = MaterialPoints.on(grid).add(bar).build(ceed)) {
            while (points.time() < 0.32) {
                points.advance(0.015);
                frames.add(new Frame(points.time(), points.snapshot()));
            }
        }
        return frames;
    }

    /** The momentum changes its sign twice in a period. */
    static double period(List<Frame> frames) {
        List<Double> turns = new ArrayList<>();
        for (int i = 1; i < frames.size(); i++) {
            Frame earlier = frames.get(i - 1);
            double before = earlier.points().momentum()[0];
            double after = frames.get(i).points().momentum()[0];
            if (before * after < 0) {
                turns.add(earlier.time() + (frames.get(i).time() - earlier.time()) * before / (before - after));
            }
        }
        return 2 * (turns.get(1) - turns.get(0));
    }
}
