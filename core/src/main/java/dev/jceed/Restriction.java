package dev.jceed;

import dev.jceed.internal.model.ElementMap;
import java.math.BigInteger;

/**
 * Says where each node of each element lies in a vector. An operator gathers its inputs through restrictions, and sums
 * its outputs through their transposes. An immutable value that serves any backend.
 *
 * <p>Every position is checked when the restriction is made. Operators that are given the same restriction object
 * share one copy of its table on the device.
 */
public final class Restriction {
    /** The steps in a vector from one node, component and element to the next. None is negative. */
    public record Strides(long node, long component, long element) {
        /** @throws IllegalArgumentException if a stride is negative */
        public Strides {
            Checks.range("the node stride", node, 0, Long.MAX_VALUE);
            Checks.range("the component stride", component, 0, Long.MAX_VALUE);
            Checks.range("the element stride", element, 0, Long.MAX_VALUE);
        }
    }

    private final ElementMap map;

    private Restriction(ElementMap map) {
        this.map = map;
    }

    /**
     * A restriction of a vector that is {@code [node][component]}.
     *
     * @param nodes the node numbers, as {@code [element][node]}; they are copied
     * @throws IllegalArgumentException if a number is not below {@code nodeCount}, the numbers do not make whole
     *     elements, or the vector would have 2^31 entries or more
     */
    public static Restriction interleaved(int nodesPerElement, int components, long nodeCount, int[] nodes) {
        int[] offsets = checkedNodes(nodesPerElement, components, nodeCount, nodes);
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] *= components;
        }
        return new Restriction(new ElementMap.Offsets(nodesPerElement, components, 1, nodeCount * components, offsets));
    }

    /** As {@link #interleaved}, for a vector that is {@code [component][node]}. */
    public static Restriction blocked(int nodesPerElement, int components, long nodeCount, int[] nodes) {
        int[] offsets = checkedNodes(nodesPerElement, components, nodeCount, nodes);
        return new Restriction(
                new ElementMap.Offsets(nodesPerElement, components, (int) nodeCount, nodeCount * components, offsets));
    }

    /**
     * A restriction in which a node's component {@code c} lies at its offset plus {@code c * componentStride}. The
     * vector may hold more than the restriction touches, which is how several spaces share one.
     *
     * @param length the length of the vector, under 2^31
     * @param offsets positions in the vector, as {@code [element][node]}; they are copied
     * @throws IllegalArgumentException if a position is outside the vector, or the offsets do not make whole elements
     */
    public static Restriction offsets(
            int nodesPerElement, int components, long componentStride, long length, int[] offsets) {
        checkShape(nodesPerElement, components);
        Checks.range("the length of a vector with offsets", length, 0, Integer.MAX_VALUE);
        Checks.range("the component stride", componentStride, components > 1 ? 1 : 0, Integer.MAX_VALUE);
        String limit = "the vector has " + length + " entries"
                + (components > 1
                        ? ", and each node takes " + components + " of them, " + componentStride + " apart"
                        : "");
        int[] copy =
                checkedTable("offset", offsets, nodesPerElement, length - (components - 1) * componentStride, limit);
        return new Restriction(
                new ElementMap.Offsets(nodesPerElement, components, (int) componentStride, length, copy));
    }

    /**
     * A restriction with no table, whose positions are given by strides.
     *
     * @throws IllegalArgumentException if a position is outside the vector
     */
    public static Restriction strided(
            long elements, int nodesPerElement, int components, long length, Strides strides) {
        checkCount(elements, nodesPerElement, components);
        Checks.range("the length of a vector", length, 0, Checks.MAX_LENGTH);
        BigInteger last = times(nodesPerElement - 1, strides.node())
                .add(times(components - 1, strides.component()))
                .add(times(elements - 1, strides.element()));
        if (elements > 0 && last.compareTo(BigInteger.valueOf(length)) >= 0) {
            throw new IllegalArgumentException(strides + " put the last node of the last element at position " + last
                    + ", but the vector has " + length + " entries");
        }
        return new Restriction(new ElementMap.Strided(
                elements, nodesPerElement, components, length, strides.node(), strides.component(), strides.element()));
    }

    /**
     * A restriction for data at quadrature points, such as geometric factors. Order and padding are left to the
     * backend: make its vector with {@link Ceed#vector(Restriction)}, and fill it with an operator or with {@link
     * CeedVector#writePointData}.
     */
    public static Restriction pointData(long elements, int pointsPerElement, int components) {
        checkCount(elements, pointsPerElement, components);
        return new Restriction(new ElementMap.PointData(elements, pointsPerElement, components));
    }

    /** The number of elements. */
    public long elements() {
        return map.elements();
    }

    /** The nodes, or the points, of one element. */
    public int nodesPerElement() {
        return map.nodes();
    }

    /** The components of each node. */
    public int components() {
        return map.components();
    }

    /** The length of the vector. */
    public long length() {
        return map.length();
    }

    ElementMap map() {
        return map;
    }

    private static void checkShape(int nodesPerElement, int components) {
        Checks.range("the number of nodes in an element", nodesPerElement, 1, Integer.MAX_VALUE);
        Checks.range("the number of components", components, 1, Integer.MAX_VALUE / nodesPerElement);
    }

    private static void checkCount(long elements, int nodesPerElement, int components) {
        checkShape(nodesPerElement, components);
        Checks.range("the number of elements", elements, 0, Checks.MAX_LENGTH / nodesPerElement / components);
    }

    private static int[] checkedNodes(int nodesPerElement, int components, long nodeCount, int[] nodes) {
        checkShape(nodesPerElement, components);
        Checks.range(
                "with offsets a vector has under 2^31 entries, so the number of nodes",
                nodeCount,
                0,
                Integer.MAX_VALUE / components);
        return checkedTable("node number", nodes, nodesPerElement, nodeCount, "there are " + nodeCount + " nodes");
    }

    /** Checks the copy, which no other thread can change afterwards. */
    private static int[] checkedTable(String what, int[] table, int nodesPerElement, long bound, String limit) {
        if (table.length % nodesPerElement != 0) {
            throw new IllegalArgumentException(
                    table.length + " " + what + "s do not make whole elements of " + nodesPerElement + " nodes");
        }
        int[] copy = table.clone();
        for (int i = 0; i < copy.length; i++) {
            if (copy[i] < 0 || copy[i] >= bound) {
                throw new IllegalArgumentException(what + " " + copy[i] + " at node " + i % nodesPerElement
                        + " of element " + i / nodesPerElement + " is out of range: "
                        + (copy[i] < 0 ? "it is negative" : limit));
            }
        }
        return copy;
    }

    private static BigInteger times(long a, long b) {
        return BigInteger.valueOf(a).multiply(BigInteger.valueOf(b));
    }

    @Override
    public String toString() {
        String kind =
                switch (map) {
                    case ElementMap.Offsets _ -> "offset";
                    case ElementMap.Strided _ -> "strided";
                    case ElementMap.PointData _ -> "point data";
                };
        return kind + " restriction of " + length() + " entries to " + elements() + " elements of " + nodesPerElement()
                + " nodes with " + components() + (components() == 1 ? " component" : " components");
    }
}
