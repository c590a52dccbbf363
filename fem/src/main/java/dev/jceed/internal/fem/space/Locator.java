package dev.jceed.internal.fem.space;

import dev.jceed.Eval;
import dev.jceed.internal.fem.mesh.Shape;
import dev.jceed.internal.fem.ranks.Collectives;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Finds the cell that holds a point, through a binary tree of boxes over runs of cells in their Morton order. */
public final class Locator {
    /** A cell, and a point of its reference cell. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Place(int cell, double[] reference) {}

    private static final int CELLS_IN_A_LEAF = 4;
    private static final int MOST_STEPS = 40;

    /** How far outside its cell a point may lie, in reference coordinates. */
    private static final double SLACK = 1e-8;

    /** Over a cell's diameter: how far an arc of 45 degrees is from its chord, and one of 120 from its parabola. */
    private static final double STRAIGHT_REACH = 0.1;

    private static final double CURVED_REACH = 0.025;

    private final Numbering geometry;
    private final int dimension;
    private final int leaves;

    /** As {@code [box][direction][low, high]}. Box 1 is the root, and box b holds boxes 2b and 2b + 1. */
    private final double[] boxes;

    public Locator(Numbering geometry) {
        this.geometry = geometry;
        dimension = geometry.mesh().dimension();
        int[] order = geometry.order();
        leaves = Integer.highestOneBit(Math.max(1, Math.ceilDiv(order.length, CELLS_IN_A_LEAF) * 2 - 1));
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
        // From the middle of a thin, bent cell, Newton's method can get stuck on a side.
        return find(point, this::middle)
                .or(() -> find(point, cell -> foot(cell, point).reference()));
    }

    private Optional<Place> find(double[] point, IntFunction<double[]> start) {
        return cellsAround(point, 0, 1)
                .mapToObj(cell -> invert(cell, point, start.apply(cell)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** The nearest point of any rank's cells, if a curved boundary that the cell there stands for could be as far from it. */
    public Optional<double[]> nearest(double[] point) {
        double reach = geometry.degree() == 1 ? STRAIGHT_REACH : CURVED_REACH;
        Optional<Foot> here = cellsAround(point, reach, 1)
                .mapToObj(cell -> foot(cell, point))
                .filter(foot -> foot.distance() <= reach * foot.diameter())
                .min(Comparator.comparingDouble(Foot::distance));
        Collectives ranks = geometry.mesh().ranks();
        double least = ranks.min(here.map(Foot::distance).orElse(Double.POSITIVE_INFINITY));
        return ranks.firstOf(here.filter(foot -> foot.distance() == least).map(Foot::place));
    }

    private Foot foot(int cell, double[] point) {
        return Foot.of(geometry.elementOf(cell), nodesOf(cell), point, middle(cell));
    }

    private double[] middle(int cell) {
        double[] reference = new double[dimension];
        Arrays.fill(reference, geometry.elementOf(cell).shape().isTensor() ? 0 : 1.0 / (dimension + 1));
        return reference;
    }

    /** The cells under a box whose own boxes hold the point, once they are wider by a share of their diagonals. */
    private IntStream cellsAround(double[] point, double reach, int box) {
        if (!holds(boxes, box * 2 * dimension, point, reach)) {
            return IntStream.empty();
        }
        if (box < leaves) {
            return IntStream.concat(cellsAround(point, reach, 2 * box), cellsAround(point, reach, 2 * box + 1));
        }
        int[] order = geometry.order();
        int first = (box - leaves) * CELLS_IN_A_LEAF;
        return Arrays.stream(order, first, Math.min(order.length, first + CELLS_IN_A_LEAF))
                .filter(cell -> holds(boxOf(cell), 0, point, reach));
    }

    /** An empty box has infinite sides, whose NaN holds nothing. */
    private boolean holds(double[] box, int from, double[] point, double reach) {
        double diagonal = 0;
        for (int d = 0; d < dimension; d++) {
            diagonal = Math.hypot(diagonal, box[from + 2 * d + 1] - box[from + 2 * d]);
        }
        double margin = reach * diagonal;
        boolean inside = true;
        for (int d = 0; d < dimension; d++) {
            inside &= point[d] >= box[from + 2 * d] - margin && point[d] <= box[from + 2 * d + 1] + margin;
        }
        return inside;
    }

    /** Newton's method from a reference point, kept inside the cell, where alone the map is known to be regular. */
    private Optional<Place> invert(int cell, double[] point, double[] reference) {
        Element element = geometry.elementOf(cell);
        double[] nodes = nodesOf(cell);
        // Far from the origin, differences keep the digits that the coordinates themselves would lose.
        Arrays.setAll(nodes, i -> nodes[i] - point[i % dimension]);
        double size = Double.POSITIVE_INFINITY;
        for (int step = 0; step < MOST_STEPS; step++) {
            double[] miss = combine(element.table(Eval.INTERP, reference), nodes, dimension);
            Frame frame = new Frame(dimension, combine(element.table(Eval.GRAD, reference), nodes, dimension));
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

    /** Sums the nodes with each row of a table. */
    static double[] combine(double[] table, double[] nodes, int dimension) {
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
