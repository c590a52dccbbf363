package dev.jceed.internal.fem.space;

import dev.jceed.Eval;
import java.util.Arrays;

/**
 * The point of a cell that is nearest to one outside it.
 *
 * @param diameter the greatest distance between two of the cell's nodes
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record ClosestPoint(double[] reference, double[] place, double distance, double diameter) {
    private static final int MOST_SWEEPS = 100;

    /** A sweep that moves less, in reference coordinates, is the last. */
    private static final double SETTLED = 1e-12;

    /**
     * Descends along the directions of the reference cell's edges in turn. Newton's step, cut off at the cell's sides,
     * would slide far along a thin cell.
     *
     * @param nodes the cell's coordinates, which this overwrites
     * @param reference where to start, which this moves
     */
    static ClosestPoint of(Element element, double[] nodes, double[] point, double[] reference) {
        int dimension = point.length;
        Arrays.setAll(nodes, i -> nodes[i] - point[i % dimension]);
        boolean tensor = element.shape().isTensor();
        double moved = 1;
        for (int sweep = 0; sweep < MOST_SWEEPS && moved > SETTLED; sweep++) {
            moved = 0;
            for (int rising = 0; rising < dimension; rising++) {
                for (int falling = -1; falling < (tensor ? 0 : rising); falling++) {
                    moved += Math.abs(descend(element, nodes, reference, rising, falling));
                }
            }
        }
        double[] miss = Locator.combine(element.table(Eval.INTERP, reference), nodes, dimension);
        double[] place = new double[dimension];
        Arrays.setAll(place, d -> point[d] + miss[d]);
        return new ClosestPoint(
                reference, place, Arrays.stream(miss).reduce(0, Math::hypot), diameter(nodes, dimension));
    }

    /** Adds a step to one reference coordinate, takes it from another unless that is -1, and gives it. */
    private static double descend(Element element, double[] nodes, double[] reference, int rising, int falling) {
        int dimension = reference.length;
        double[] miss = Locator.combine(element.table(Eval.INTERP, reference), nodes, dimension);
        double[] tangents = Locator.combine(element.table(Eval.GRAD, reference), nodes, dimension);
        double slope = 0;
        double squares = 0;
        for (int d = 0; d < dimension; d++) {
            double along = tangents[rising * dimension + d] - (falling < 0 ? 0 : tangents[falling * dimension + d]);
            slope += along * miss[d];
            squares += along * along;
        }
        boolean tensor = element.shape().isTensor();
        double least = (tensor ? -1 : 0) - reference[rising];
        double most = falling >= 0
                ? reference[falling]
                : 1 - (tensor ? reference[rising] : Arrays.stream(reference).sum());
        double step = squares == 0 ? 0 : Math.max(least, Math.min(most, -slope / squares));
        reference[rising] += step;
        if (falling >= 0) {
            reference[falling] -= step;
        }
        return step;
    }

    private static double diameter(double[] nodes, int dimension) {
        double longest = 0;
        for (int a = 0; a < nodes.length; a += dimension) {
            for (int b = 0; b < a; b += dimension) {
                double length = 0;
                for (int d = 0; d < dimension; d++) {
                    length = Math.hypot(length, nodes[a + d] - nodes[b + d]);
                }
                longest = Math.max(longest, length);
            }
        }
        return longest;
    }
}
