package dev.jceed.internal.fem.space;

import dev.jceed.Eval;
import dev.jceed.internal.fem.mesh.Shape;
import java.util.Arrays;
import java.util.Optional;

/** Finds the cell that holds a point, through a binary tree of boxes over runs of cells in their Morton order. */
public final class Locator {
    /** A cell, and a point of its reference cell. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Place(int cell, double[] reference) {}

    private static final int CELLS_IN_A_LEAF = 4;
    private static final int MOST_STEPS = 40;

    /** How far outside its cell a point may lie, in reference coordinates. */
    private static final double SLACK = 1e-8;

    private final Numbering geometry;
    private final int dimension;
    private final int leaves;

    /** As {@code [box][direction][low, high]}. Box 1 is the root, and box b holds boxes 2b and 2b + 1. */
    private final double[] boxes;

    public Locator(Numbering geometry) {
        this.geometry = geometry;
        dimension = geometry.mesh().dimension();
        int[] order = geometry.order();
        leaves = Integer.highestOneBit(Math.ceilDiv(order.length, CELLS_IN_A_LEAF) * 2 - 1);
        int each = 2 * dimension;
        boxes = new double[2 * leaves * each];
        Arrays.setAll(boxes, i -> i % 2 == 0 ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY);
        for (int i = 0; i < order.length; i++) {
            widen(leaves + i / CELLS_IN_A_LEAF, boxOf(order[i]), 0);
        }
        for (int box = 2 * leaves - 1; box > 1; box--) {
            widen(box / 2, boxes, box * each);
        }
    }

    private void widen(int box, double[] by, int from) {
        for (int i = 0, at = box * 2 * dimension; i < 2 * dimension; i++, at++) {
            boxes[at] = i % 2 == 0 ? Math.min(boxes[at], by[from + i]) : Math.max(boxes[at], by[from + i]);
        }
    }

    private double[] boxOf(int cell) {
        double[] nodes = nodesOf(cell);
        double[] box = new double[2 * dimension];
        for (int d = 0; d < dimension; d++) {
            double low = nodes[d];
            double high = low;
            for (int at = d; at < nodes.length; at += dimension) {
                low = Math.min(low, nodes[at]);
                high = Math.max(high, nodes[at]);
            }
            // A quadratic cell bulges past its nodes by (L - 1) / 2 of their range, and its Lebesgue constant L is at
            // most 2.
            double margin = (high - low) * (geometry.degree() == 1 ? SLACK : 0.5);
            box[2 * d] = low - margin;
            box[2 * d + 1] = high + margin;
        }
        return box;
    }

    private double[] nodesOf(int cell) {
        double[] nodes = new double[geometry.elementOf(cell).nodeCount() * dimension];
        int[] table = geometry.table(cell);
        int start = geometry.start(cell);
        double[] coordinates = geometry.mesh().coordinates();
        Arrays.setAll(nodes, i -> coordinates[table[start + i / dimension] * dimension + i % dimension]);
        return nodes;
    }

    public Optional<Place> find(double[] point) {
        return find(point, 1);
    }

    private Optional<Place> find(double[] point, int box) {
        if (!holds(boxes, box * 2 * dimension, point)) {
            return Optional.empty();
        }
        if (box < leaves) {
            return find(point, 2 * box).or(() -> find(point, 2 * box + 1));
        }
        int[] order = geometry.order();
        int first = (box - leaves) * CELLS_IN_A_LEAF;
        return Arrays.stream(order, first, Math.min(order.length, first + CELLS_IN_A_LEAF))
                .filter(cell -> holds(boxOf(cell), 0, point))
                .mapToObj(cell -> invert(cell, point))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private boolean holds(double[] box, int from, double[] point) {
        boolean inside = true;
        for (int d = 0; d < dimension; d++) {
            inside &= point[d] >= box[from + 2 * d] && point[d] <= box[from + 2 * d + 1];
        }
        return inside;
    }

    /** Newton's method from the cell's middle, kept inside the cell, where alone the map is known to be regular. */
    private Optional<Place> invert(int cell, double[] point) {
        Element element = geometry.elementOf(cell);
        double[] nodes = nodesOf(cell);
        // Far from the origin, differences keep the digits that the coordinates themselves would lose.
        Arrays.setAll(nodes, i -> nodes[i] - point[i % dimension]);
        double[] reference = new double[dimension];
        Arrays.fill(reference, element.shape().isTensor() ? 0 : 1.0 / (dimension + 1));
        double size = Double.POSITIVE_INFINITY;
        for (int step = 0; step < MOST_STEPS; step++) {
            double[] miss = combine(element.table(Eval.INTERP, reference), nodes);
            Frame frame = new Frame(dimension, combine(element.table(Eval.GRAD, reference), nodes));
            double[] before = reference.clone();
            size = 0;
            for (int r = 0; r < dimension; r++) {
                for (int d = 0; d < dimension; d++) {
                    reference[r] -= frame.inverse[r * dimension + d] * miss[d];
                }
                size = Math.max(size, Math.abs(reference[r] - before[r]));
            }
            if (!Double.isFinite(size)) {
                break;
            }
            clamp(element.shape(), reference);
            if (size <= SLACK || Arrays.equals(before, reference)) {
                break;
            }
        }
        return size <= SLACK ? Optional.of(new Place(cell, reference)) : Optional.empty();
    }

    private double[] combine(double[] table, double[] nodes) {
        int count = nodes.length / dimension;
        double[] sums = new double[table.length / count * dimension];
        for (int i = 0; i < table.length; i++) {
            for (int d = 0; d < dimension; d++) {
                sums[i / count * dimension + d] += table[i] * nodes[i % count * dimension + d];
            }
        }
        return sums;
    }

    private static void clamp(Shape shape, double[] reference) {
        Arrays.setAll(reference, d -> Math.clamp(reference[d], shape.isTensor() ? -1 : 0, 1));
        double sum = Arrays.stream(reference).sum();
        if (!shape.isTensor() && sum > 1) {
            Arrays.setAll(reference, d -> reference[d] / sum);
        }
    }
}
