package dev.jceed.internal.fem.space;

import dev.jceed.internal.fem.ranks.Collectives;
import dev.jceed.internal.loop.Workers;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The least and the greatest value of each component of a vector in each disconnected part of the mesh. Each of those can
 * have an offset of its own, as a temperature in kelvins or the translation of a body. Every rank makes each call together.
 */
public final class ValueRanges {
    /** One component's values in one part. Without any value, the least is above the greatest. */
    public record Interval(double least, double greatest) {
        public double width() {
            return greatest - least;
        }

        public double magnitude() {
            return Math.max(-least, greatest);
        }

        /** The value nearest to zero, which is zero itself unless all values have one sign. */
        double offset() {
            return least <= greatest ? Math.clamp(0.0, least, greatest) : 0;
        }
    }

    private final Collectives ranks;
    private final ConnectedComponents bodies;
    private final int components;

    public ValueRanges(Numbering numbering, int components) {
        ranks = numbering.mesh().ranks();
        bodies = new ConnectedComponents(numbering);
        this.components = components;
    }

    /** The intervals of a vector that is {@code [node][component]}, as {@code [part][component]}. */
    public Interval[] of(double[] values) {
        double[] ends = noEnds();
        long nodes = values.length / components;
        // With very many parts, the threads' own ends would be more work than the values.
        Workers.COMMON.share(nodes, values.length / (1 + ends.length / 1024), (from, to) -> {
            double[] own = noEnds();
            for (int node = (int) from; node < to; node++) {
                for (int c = 0, first = bodies.of(node) * components; c < components; c++) {
                    include(own, first + c, values[node * components + c]);
                }
            }
            synchronized (ends) {
                Arrays.setAll(ends, i -> Math.max(ends[i], own[i]));
            }
        });
        return intervals(ends);
    }

    /** Two ends for each slot. The least value is negated, so that one reduction finds both. */
    private double[] noEnds() {
        double[] ends = new double[2 * components * bodies.count()];
        Arrays.fill(ends, Double.NEGATIVE_INFINITY);
        return ends;
    }

    /** A NaN takes both ends. The tests keep the usual value, which changes neither, from waiting for a store. */
    private static void include(double[] ends, int slot, double value) {
        if (!(-value <= ends[2 * slot] && value <= ends[2 * slot + 1])) {
            ends[2 * slot] = Math.max(ends[2 * slot], -value);
            ends[2 * slot + 1] = Math.max(ends[2 * slot + 1], value);
        }
    }

    private Interval[] intervals(double[] ends) {
        ranks.max(ends);
        return IntStream.range(0, ends.length / 2)
                .mapToObj(slot -> new Interval(-ends[2 * slot], ends[2 * slot + 1]))
                .toArray(Interval[]::new);
    }

    private int slot(int entry) {
        return bodies.of(entry / components) * components + entry % components;
    }

    /** A whole vector with the offset that these entries share in each part and component, unless all offsets are zero. */
    public Optional<double[]> offset(double[] values, int[] entries) {
        double[] ends = noEnds();
        for (int entry : entries) {
            include(ends, slot(entry), values[entry]);
        }
        return offset(intervals(ends), values.length);
    }

    /** As {@link #offset(double[], int[])}, from the intervals of a vector of this length. */
    public Optional<double[]> offset(Interval[] intervals, int length) {
        double[] offsets =
                Arrays.stream(intervals).mapToDouble(Interval::offset).toArray();
        if (Arrays.stream(offsets).allMatch(offset -> offset == 0)) {
            return Optional.empty();
        }
        double[] whole = new double[length];
        Arrays.parallelSetAll(whole, entry -> offsets[slot(entry)]);
        return Optional.of(whole);
    }
}
