package dev.jceed.internal.fem.solid;

import dev.jceed.internal.fem.ranks.Collectives;
import dev.jceed.internal.fem.space.ConnectedComponents;
import dev.jceed.internal.fem.space.Numbering;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.SingularOps_DDRM;

/** Finds a translation or a rotation of a 3D body that its fixed entries allow. */
public final class RigidMotion {
    /** A rotation is free if the supports resist it this much less than another: a lever of a millionth of their extent. */
    private static final double NEGLIGIBLE = 1e-12;

    /** The fixed entries, as {@code [body][component]}. */
    private final double[] counts;

    /** For each body, the 3 x 3 quadratic form in a rotation's axis that measures how the supports resist that rotation. */
    private final double[] resistances;

    private RigidMotion(Numbering numbering, ConnectedComponents bodies, int[] fixed) {
        Collectives ranks = numbering.mesh().ranks();
        int[] owned = Arrays.stream(fixed)
                .filter(entry -> numbering.sharing().owns(entry / 3))
                .toArray();
        int[] sets = Arrays.stream(owned)
                .map(entry -> 3 * bodies.of(entry / 3) + entry % 3)
                .toArray();
        counts = new double[3 * bodies.count()];
        Arrays.stream(sets).forEach(set -> counts[set]++);
        ranks.sum(counts);

        // Subtracting the minimum first gives exact zeros where the nodes of a set agree in a coordinate.
        double[] offsets = numbering.coordinatesOf(
                Arrays.stream(owned).map(entry -> entry / 3).toArray());
        IntUnaryOperator slot = i -> 3 * sets[i / 3] + i % 3;
        double[] least = new double[3 * counts.length];
        Arrays.fill(least, Double.POSITIVE_INFINITY);
        for (int i = 0; i < offsets.length; i++) {
            least[slot.applyAsInt(i)] = Math.min(least[slot.applyAsInt(i)], offsets[i]);
        }
        ranks.min(least);
        double[] sums = new double[least.length];
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] -= least[slot.applyAsInt(i)];
            sums[slot.applyAsInt(i)] += offsets[i];
        }
        ranks.sum(sums);
        Arrays.setAll(offsets, i -> offsets[i] - sums[slot.applyAsInt(i)] / counts[sets[i / 3]]);

        resistances = new double[9 * bodies.count()];
        for (int k = 0; k < sets.length; k++) {
            int first = 9 * (sets[k] / 3);
            int a = (sets[k] + 1) % 3;
            int b = (sets[k] + 2) % 3;
            resistances[first + 4 * a] += offsets[3 * k + b] * offsets[3 * k + b];
            resistances[first + 4 * b] += offsets[3 * k + a] * offsets[3 * k + a];
            resistances[first + 3 * a + b] -= offsets[3 * k + a] * offsets[3 * k + b];
            resistances[first + 3 * b + a] -= offsets[3 * k + a] * offsets[3 * k + b];
        }
        ranks.sum(resistances);
    }

    /**
     * Words such as "the body is free to slide along x", or nothing if every disconnected part is held.
     *
     * @param fixed entries of a vector that is {@code [node][component]}, ascending
     */
    public static Optional<String> allowedBy(Numbering numbering, int[] fixed) {
        ConnectedComponents bodies = new ConnectedComponents(numbering);
        RigidMotion supports = new RigidMotion(numbering, bodies, fixed);
        for (int body = 0; body < bodies.count(); body++) {
            Optional<String> motion = supports.motion(body);
            if (motion.isPresent()) {
                String name = bodies.count() == 1
                        ? "the body"
                        : "of the mesh's " + bodies.count() + " disconnected parts, that with the point "
                                + bodies.point(body);
                return Optional.of(name + " is free to " + motion.get());
            }
        }
        return Optional.empty();
    }

    private Optional<String> motion(int body) {
        if (counts[3 * body] + counts[3 * body + 1] + counts[3 * body + 2] == 0) {
            return Optional.of("move, since nothing on it is fixed");
        }
        for (int component = 0; component < 3; component++) {
            if (counts[3 * body + component] == 0) {
                return Optional.of("slide along " + "xyz".charAt(component));
            }
        }
        DMatrixRMaj resistance = DMatrixRMaj.wrap(3, 3, Arrays.copyOfRange(resistances, 9 * body, 9 * body + 9));
        double[] strengths = SingularOps_DDRM.singularValues(resistance.copy());
        if (strengths[2] > NEGLIGIBLE * strengths[0]) {
            return Optional.empty();
        }
        return Optional.of("turn about "
                + axis(SingularOps_DDRM.nullspaceSVD(resistance, 1).getData()));
    }

    private static String axis(double[] unit) {
        for (int d = 0; d < 3; d++) {
            if (Math.abs(unit[d]) > 1 - 1e-9) {
                return "an axis along " + "xyz".charAt(d);
            }
        }
        return String.format(Locale.ROOT, "an axis along (%.3f, %.3f, %.3f)", unit[0], unit[1], unit[2]);
    }
}
