package dev.jceed.conformance;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Restriction;
import dev.jceed.Restriction.Strides;
import java.util.Random;

/**
 * A restriction, and where its documentation says that each entry lies.
 *
 * @param length the entries of the vector as its user sees them, which for point data leaves out any padding
 */
record Layout(Kind kind, Restriction restriction, int length, Positions positions) {
    enum Kind {
        INTERLEAVED,
        BLOCKED,
        OFFSETS,
        STRIDED,
        POINT_DATA
    }

    interface Positions {
        int of(int element, int node, int component);
    }

    static Layout interleaved(int nodes, int components, int nodeCount, int[] numbers) {
        return new Layout(
                Kind.INTERLEAVED,
                Restriction.interleaved(nodes, components, nodeCount, numbers),
                nodeCount * components,
                (e, n, c) -> numbers[e * nodes + n] * components + c);
    }

    static Layout blocked(int nodes, int components, int nodeCount, int[] numbers) {
        return new Layout(
                Kind.BLOCKED,
                Restriction.blocked(nodes, components, nodeCount, numbers),
                nodeCount * components,
                (e, n, c) -> c * nodeCount + numbers[e * nodes + n]);
    }

    static Layout offsets(int nodes, int components, int stride, int length, int[] offsets) {
        return new Layout(
                Kind.OFFSETS,
                Restriction.offsets(nodes, components, stride, length, offsets),
                length,
                (e, n, c) -> offsets[e * nodes + n] + c * stride);
    }

    static Layout strided(int elements, int nodes, int components, int length, Strides strides) {
        return new Layout(
                Kind.STRIDED, Restriction.strided(elements, nodes, components, length, strides), length, (e, n, c) ->
                        (int) (n * strides.node() + c * strides.component() + e * strides.element()));
    }

    static Layout pointData(int elements, int points, int components) {
        return new Layout(
                Kind.POINT_DATA,
                Restriction.pointData(elements, points, components),
                elements * points * components,
                (e, n, c) -> (e * components + c) * points + n);
    }

    /** With a table, some nodes are shared, some are unused, and some come twice in one element. */
    static Layout random(Random random, Kind kind, int elements, int nodes, int components) {
        int entries = elements * nodes;
        int nodeCount = 2 + entries * 2 / 3;
        int[] numbers = random.ints(entries, 0, nodeCount).toArray();
        return switch (kind) {
            case INTERLEAVED -> interleaved(nodes, components, nodeCount, numbers);
            case BLOCKED -> blocked(nodes, components, nodeCount, numbers);
            case OFFSETS -> within(random, nodeCount * components + 5, elements, nodes, components);
            case STRIDED ->
                strided(
                        elements,
                        nodes,
                        components,
                        entries * components,
                        random.nextBoolean()
                                ? new Strides(1, entries, nodes)
                                : new Strides(components, 1, (long) nodes * components));
            case POINT_DATA -> pointData(elements, nodes, components);
        };
    }

    /** Random offsets and a random component stride in a vector of this length, which other spaces may use too. */
    static Layout within(Random random, int length, int elements, int nodes, int components) {
        int stride = 1 + random.nextInt(length / components);
        int[] offsets = random.ints((long) elements * nodes, 0, length - (components - 1) * stride)
                .toArray();
        return offsets(nodes, components, stride, length, offsets);
    }

    int elements() {
        return (int) restriction.elements();
    }

    int nodes() {
        return restriction.nodesPerElement();
    }

    int components() {
        return restriction.components();
    }

    CeedVector vector(Ceed ceed, double[] values) {
        CeedVector vector = ceed.vector(restriction);
        write(vector, values);
        return vector;
    }

    void write(CeedVector vector, double[] values) {
        if (kind == Kind.POINT_DATA) {
            vector.writePointData(restriction, values);
        } else {
            vector.copyFrom(values);
        }
    }

    double[] read(CeedVector vector) {
        return kind == Kind.POINT_DATA ? vector.readPointData(restriction) : vector.toArray();
    }
}
