package dev.jceed.internal.model;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;

/** Where each component of each node of each element lies in a vector. Every position is within the vector. */
public sealed interface ElementMap {
    long elements();

    /** The nodes of one element. */
    int nodes();

    int components();

    /** The length of the vector. */
    long length();

    long position(long element, int node, int component);

    /** Whether each entry of the vector is known to belong to exactly one node and component. */
    boolean isBijective();

    /** A table of positions. Equal only to itself, so that operators find a shared table without reading it. */
    final class Offsets implements ElementMap {
        private final int nodes;
        private final int components;
        private final int componentStride;
        private final long length;
        private final int[] offsets;

        /** Keeps {@code offsets}, which are {@code [element][node]}. */
        public Offsets(int nodes, int components, int componentStride, long length, int[] offsets) {
            this.nodes = nodes;
            this.components = components;
            this.componentStride = componentStride;
            this.length = length;
            this.offsets = offsets;
        }

        @Override
        public long elements() {
            return offsets.length / nodes;
        }

        @Override
        public int nodes() {
            return nodes;
        }

        @Override
        public int components() {
            return components;
        }

        @Override
        public long length() {
            return length;
        }

        public int componentStride() {
            return componentStride;
        }

        public MemorySegment table() {
            return MemorySegment.ofArray(offsets).asReadOnly();
        }

        @Override
        public long position(long element, int node, int component) {
            return offsets[(int) element * nodes + node] + (long) component * componentStride;
        }

        @Override
        public boolean isBijective() {
            return false;
        }
    }

    /** Positions that are linear in the node, the component and the element. */
    record Strided(
            long elements,
            int nodes,
            int components,
            long length,
            long nodeStride,
            long componentStride,
            long elementStride)
            implements ElementMap {
        @Override
        public long position(long element, int node, int component) {
            return node * nodeStride + component * componentStride + element * elementStride;
        }

        @Override
        public boolean isBijective() {
            long[][] axes = {{nodeStride, nodes}, {componentStride, components}, {elementStride, elements}};
            Arrays.sort(axes, Comparator.comparingLong(axis -> axis[0]));
            long covered = 1;
            for (long[] axis : axes) {
                if (axis[1] > 1 && axis[0] != covered) {
                    return false;
                }
                covered *= axis[1];
            }
            return covered == length;
        }
    }

    /** Data at the quadrature points, as {@code [element][component][point]}. */
    record PointData(long elements, int nodes, int components) implements ElementMap {
        @Override
        public long length() {
            return elements * nodes * components;
        }

        @Override
        public long position(long element, int node, int component) {
            return (element * components + component) * nodes + node;
        }

        @Override
        public boolean isBijective() {
            return true;
        }
    }
}
