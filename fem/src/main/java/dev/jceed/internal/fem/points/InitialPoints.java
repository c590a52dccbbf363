package dev.jceed.internal.fem.points;

import dev.jceed.fem.Material;
import dev.jceed.fem.PointBody;
import dev.jceed.fem.Tensor;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The points of a {@link PointBody} as they start. Its arrays are shared, so never written. */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record InitialPoints(Material material, double[] positions, double[] volumes, double[] velocities) {
    private static final double SMALL_STRAIN = 1e-6;

    public int count() {
        return volumes.length;
    }

    public double mass(int point) {
        return material.density() * volumes[point];
    }

    /** The speed of the fastest pressure wave along an axis, with no strain. */
    public double waveSpeed() {
        double modulus = 0;
        for (int d = 0; d < 3; d++) {
            int axis = d;
            Tensor stretch = Tensor.of((i, j) -> i == axis && j == axis ? SMALL_STRAIN : 0);
            Tensor difference = material.stress(stretch).minus(material.stress(stretch.times(-1)));
            modulus = Math.max(modulus, difference.get(d, d) / (2 * SMALL_STRAIN));
        }
        return Math.sqrt(modulus / material.density());
    }

    /** The speed of the fastest point. */
    public double speed() {
        return Math.sqrt(IntStream.range(0, count())
                .mapToDouble(this::squaredSpeed)
                .max()
                .orElseThrow());
    }

    public double kineticEnergy() {
        return IntStream.range(0, count())
                .mapToDouble(point -> mass(point) * squaredSpeed(point) / 2)
                .sum();
    }

    private double squaredSpeed(int point) {
        return Arrays.stream(velocities, 3 * point, 3 * point + 3)
                .map(v -> v * v)
                .sum();
    }
}
