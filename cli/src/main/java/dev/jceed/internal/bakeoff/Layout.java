package dev.jceed.internal.bakeoff;

import dev.jceed.Restriction;
import java.util.Arrays;
import java.util.Locale;

/** The order of a vector's entries, slowest index first. */
public enum Layout {
    /** {@code [node][component]} */
    INTERLEAVED,
    /** {@code [component][node]} */
    BLOCKED;

    /** A value for each component of each node. */
    @FunctionalInterface
    public interface Field {
        double at(int node, int component);
    }

    /** The vector of a field's values. */
    public double[] tabulate(int nodes, int components, Field field) {
        double[] values = new double[Math.multiplyExact(nodes, components)];
        Arrays.parallelSetAll(values, entry -> switch (this) {
            case INTERLEAVED -> field.at(entry / components, entry % components);
            case BLOCKED -> field.at(entry % nodes, entry / nodes);
        });
        return values;
    }

    public Restriction restriction(int nodesPerElement, int components, long nodes, int[] numbers) {
        return switch (this) {
            case INTERLEAVED -> Restriction.interleaved(nodesPerElement, components, nodes, numbers);
            case BLOCKED -> Restriction.blocked(nodesPerElement, components, nodes, numbers);
        };
    }

    /** The name on the command line and in CSV files. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
