package dev.jceed.internal.fem.solid;

import dev.jceed.internal.fem.space.Bodies;
import dev.jceed.internal.fem.space.Numbering;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.SingularOps_DDRM;

/** Finds a translation or a rotation of a 3D body that its fixed entries allow. */
public final class RigidMotion {
    /** A rotation is free if the supports resist it this much less than another: a lever of a millionth of their extent. */
    private static final double NEGLIGIBLE = 1e-12;

    private RigidMotion() {}

    /**
     * Words such as "the body is free to slide along x", or nothing if every disconnected part is held.
     *
     * @param fixed entries of a vector that is {@code [node][component]}
     */
    public static Optional<String> allowedBy(Numbering numbering, int[] fixed) {
        double[] places = numbering.coordinates();
        Bodies bodies = new Bodies(numbering);
        Map<Integer, List<Integer>> byBody =
                Arrays.stream(fixed).boxed().collect(Collectors.groupingBy(entry -> bodies.of(entry / 3)));
        for (int body = 0; body < bodies.count(); body++) {
            Optional<String> motion = motion(places, byBody.getOrDefault(body, List.of()));
            if (motion.isPresent()) {
                return Optional.of(name(bodies, body, places) + " is free to " + motion.get());
            }
        }
        return Optional.empty();
    }

    private static String name(Bodies bodies, int body, double[] places) {
        if (bodies.count() == 1) {
            return "the body";
        }
        int first = 3
                * IntStream.range(0, places.length / 3)
                        .filter(node -> bodies.of(node) == body)
                        .findFirst()
                        .orElseThrow();
        return "of the mesh's " + bodies.count() + " disconnected parts, that with the point "
                + Arrays.toString(Arrays.copyOfRange(places, first, first + 3));
    }

    private static Optional<String> motion(double[] places, List<Integer> fixed) {
        if (fixed.isEmpty()) {
            return Optional.of("move, since nothing on it is fixed");
        }
        // A translation can undo a rotation's mean in each component. What is left is a quadratic form in its axis.
        DMatrixRMaj resistance = new DMatrixRMaj(3, 3);
        for (int component = 0; component < 3; component++) {
            int c = component;
            int[] nodes = fixed.stream()
                    .filter(entry -> entry % 3 == c)
                    .mapToInt(entry -> entry / 3)
                    .toArray();
            if (nodes.length == 0) {
                return Optional.of("slide along " + "xyz".charAt(c));
            }
            int a = (c + 1) % 3;
            int b = (c + 2) % 3;
            double[] alongA = centred(places, nodes, a);
            double[] alongB = centred(places, nodes, b);
            for (int i = 0; i < nodes.length; i++) {
                resistance.add(a, a, alongB[i] * alongB[i]);
                resistance.add(b, b, alongA[i] * alongA[i]);
                resistance.add(a, b, -alongA[i] * alongB[i]);
                resistance.add(b, a, -alongA[i] * alongB[i]);
            }
        }
        double[] strengths = SingularOps_DDRM.singularValues(resistance.copy());
        if (strengths[2] > NEGLIGIBLE * strengths[0]) {
            return Optional.empty();
        }
        return Optional.of("turn about "
                + axis(SingularOps_DDRM.nullspaceSVD(resistance, 1).getData()));
    }

    private static double[] centred(double[] places, int[] nodes, int direction) {
        double[] offsets = Arrays.stream(nodes)
                .mapToDouble(node -> places[3 * node + direction] - places[3 * nodes[0] + direction])
                .toArray();
        double mean = Arrays.stream(offsets).average().orElseThrow();
        return Arrays.stream(offsets).map(offset -> offset - mean).toArray();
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
