package dev.jceed.conformance;

import static org.assertj.core.api.Assertions.within;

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
record Layout(Kind kind, Restriction restriction, int length, Positions positions, Mixing mixing) {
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

    /** The matrix that multiplies an element's gathered nodes. */
    interface Mixing {
        int of(int element, int row, int column);
    }

    Layout(Kind kind, Restriction restriction, int length, Positions positions) {
        this(kind, restriction, length, positions, (_, row, column) -> row == column ? 1 : 0);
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

    /** With about half the nodes negated. */
    Layout oriented(Random random) {
        boolean[] flips = new boolean[elements() * nodes()];
        for (int i = 0; i < flips.length; i++) {
            flips[i] = random.nextBoolean();
        }
        Mixing signs = (e, row, column) -> row != column ? 0 : flips[e * nodes() + row] ? -1 : 1;
        return new Layout(kind, restriction.oriented(flips), length, positions, signs);
    }

    /** With unsymmetric tridiagonal matrices of -2 to 2, which also fill the two places that must be ignored. */
    Layout curlOriented(Random random) {
        byte[] rows = new byte[3 * elements() * nodes()];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = (byte) (i % 3 == 1 && i / 3 % nodes() == 0 ? -1 : random.nextInt(-2, 3));
        }
        Mixing tridiagonal =
                (e, row, column) -> Math.abs(column - row) > 1 ? 0 : rows[3 * (e * nodes() + row) + 1 + column - row];
        return new Layout(kind, restriction.curlOriented(rows), length, positions, tridiagonal);
    }

    Layout unsigned() {
        Mixing magnitudes = (e, row, column) -> Math.abs(mixing.of(e, row, column));
        return new Layout(kind, restriction.unsigned(), length, positions, magnitudes);
    }

    Layout unoriented() {
        return new Layout(kind, restriction.unoriented(), length, positions);
    }

    /** An entry of the restriction's matrix, in the row of one node and component. */
    interface Terms {
        void accept(int position, int factor);
    }

    void forEachTerm(int element, int node, int component, Terms terms) {
        for (int column = Math.max(0, node - 1); column <= node + 1 && column < nodes(); column++) {
            int factor = mixing.of(element, node, column);
            if (factor != 0) {
                terms.accept(positions.of(element, column, component), factor);
            }
        }
    }

    int elements() {
        return (int) restriction.elementCount();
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
