package dev.jceed.fem;

import static dev.jceed.internal.fem.points.PointPhysics.PLACE;
import static dev.jceed.internal.fem.points.PointPhysics.STATE;

import dev.jceed.FileReplacement;
import dev.jceed.internal.fem.material.Corotation;
import dev.jceed.internal.fem.points.DevicePoints;
import dev.jceed.internal.fem.points.PointPhysics;
import dev.jceed.internal.fem.solver.ArgumentChecks;
import dev.jceed.internal.fem.vtk.CloudFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@link MaterialPoints} at one time, on the host. Immutable. Points are numbered body by body. */
public final class PointSnapshot {
    private record Point(DevicePoints.HostCopy part, int index) {
        double mass() {
            return part.body().mass(index);
        }

        double position(int d) {
            return part.places()[PLACE * index + d];
        }

        double displacement(int d) {
            return position(d) - part.body().positions()[3 * index + d];
        }

        double velocity(int d) {
            return part.velocities()[3 * index + d];
        }

        Tensor gradient() {
            return PointPhysics.tensor(part.states(), STATE * index);
        }

        Tensor stress() {
            return PointPhysics.kirchhoff(part.states(), STATE * index)
                    .times(1 / (1 + gradient().determinantChange()));
        }
    }

    private interface Component {
        double of(Point point, int direction);
    }

    private final List<DevicePoints.HostCopy> parts;
    private final double[] gravity;

    PointSnapshot(List<DevicePoints.HostCopy> parts, double[] gravity) {
        this.parts = parts;
        this.gravity = gravity;
    }

    private Stream<Point> points() {
        return parts.stream()
                .flatMap(part -> IntStream.range(0, part.body().count()).mapToObj(i -> new Point(part, i)));
    }

    private Point point(int number) {
        int rest = ArgumentChecks.index("point", number, count());
        int part = 0;
        while (rest >= parts.get(part).body().count()) {
            rest -= parts.get(part++).body().count();
        }
        return new Point(parts.get(part), rest);
    }

    private double[] scalars(ToDoubleFunction<Point> value) {
        return points().mapToDouble(value).toArray();
    }

    private double[] vectors(Component value) {
        return points().flatMapToDouble(p -> DoubleStream.of(value.of(p, 0), value.of(p, 1), value.of(p, 2)))
                .toArray();
    }

    private double[] sums(Component value) {
        return IntStream.range(0, 3)
                .mapToDouble(d -> points().mapToDouble(p -> value.of(p, d)).sum())
                .toArray();
    }

    private double total(Component value) {
        double[] sums = sums(value);
        return sums[0] + sums[1] + sums[2];
    }

    /** The number of points. */
    public int count() {
        return parts.stream().mapToInt(part -> part.body().count()).sum();
    }

    /** As {@code [point][direction]}. */
    public double[] positions() {
        return vectors(Point::position);
    }

    /** From where the points started, as {@code [point][direction]}. */
    public double[] displacements() {
        return vectors(Point::displacement);
    }

    /** As {@code [point][direction]}. */
    public double[] velocities() {
        return vectors(Point::velocity);
    }

    /** A point's deformation gradient F. */
    public Tensor deformationGradient(int point) {
        return point(point).gradient().plusIdentity(1);
    }

    /** A point's Cauchy stress. */
    public Tensor stress(int point) {
        return point(point).stress();
    }

    /** The mass of all points. */
    public double mass() {
        return points().mapToDouble(Point::mass).sum();
    }

    /** The sum of mass times velocity. */
    public double[] momentum() {
        return sums((p, d) -> p.mass() * p.velocity(d));
    }

    /** Half the sum of mass times squared speed. */
    public double kineticEnergy() {
        return total((p, d) -> p.mass() * p.velocity(d) * p.velocity(d)) / 2;
    }

    /**
     * The sum of each point's initial volume times its strain energy density.
     *
     * @throws IllegalStateException if a value that a law captured has changed
     */
    public double strainEnergy() {
        parts.forEach(part -> part.law().checkCapturedValues());
        return points().mapToDouble(p -> p.part.body().volumes()[p.index]
                        * Corotation.energy(p.part.body().material(), p.gradient()))
                .sum();
    }

    /** The work done against gravity since the start. */
    public double potentialEnergy() {
        return total((p, d) -> -p.mass() * gravity[d] * p.displacement(d));
    }

    /**
     * Writes a .vtu file for ParaView, with the arrays {@code displacement}, {@code velocity}, {@code von_mises}, {@code
     * volume} and {@code body}. A failure leaves an earlier file as it was.
     */
    public void write(Path file) throws IOException {
        Map<String, double[]> arrays = new LinkedHashMap<>();
        arrays.put("displacement", displacements());
        arrays.put("velocity", velocities());
        arrays.put("von_mises", scalars(p -> p.stress().vonMises()));
        arrays.put(
                "volume",
                scalars(p ->
                        p.part.body().volumes()[p.index] * (1 + p.gradient().determinantChange())));
        arrays.put("body", scalars(p -> parts.indexOf(p.part)));
        FileReplacement.write(file, out -> CloudFile.write(out, positions(), arrays));
    }
}
