package dev.jceed.internal.bakeoff;

import dev.jceed.fem.Distribution;
import dev.jceed.fem.Ranks;
import dev.jceed.internal.fem.ranks.GridPartition;
import java.util.Arrays;
import java.util.stream.IntStream;

/** One rank's box of a {@link Case}'s elements, which is all of them on one rank. Its nodes are numbered x fastest. */
final class LocalGrid {
    private final Case posed;
    private final Ranks ranks;
    private final GridPartition part;

    LocalGrid(Case posed, Ranks ranks) {
        this.posed = posed;
        this.ranks = ranks;
        part = new GridPartition(
                new int[] {posed.box().x(), posed.box().y(), posed.box().z()}, ranks.rank(), ranks.count());
    }

    int nodes(int degree) {
        return (int) part.points(degree);
    }

    /** The nodes of each element, as {@code [element][node]}. */
    int[] nodeNumbers(int degree) {
        return part.isEmpty()
                ? new int[0]
                : new CubeMesh(part.count(0), part.count(1), part.count(2)).nodeNumbers(degree);
    }

    /** As {@link #nodeNumbers(int)}, for the elements that have a node of another rank, or for the others. */
    int[] nodeNumbers(int degree, boolean atInterface) {
        int[] corners = nodeNumbers(1);
        int[] all = nodeNumbers(degree);
        int each = (degree + 1) * (degree + 1) * (degree + 1);
        return IntStream.range(0, corners.length / 8)
                .filter(element -> atInterface
                        == (part.isOnInterface(corners[8 * element], 1)
                                || part.isOnInterface(corners[8 * element + 7], 1)))
                .flatMap(element -> Arrays.stream(all, element * each, (element + 1) * each))
                .toArray();
    }

    double[] vertices() {
        return posed.box().vertices(part);
    }

    double[] input() {
        return ranks.count() == 1
                ? posed.input()
                : tabulate((node, component) -> Case.input((int) part.pointNumber(node, posed.degree()), component));
    }

    /** Gives global identifiers to entries, and not to nodes, which suits both layouts. */
    Distribution distribution() {
        int components = posed.problem().components();
        if (ranks.count() == 1) {
            return Distribution.local(posed.unknowns());
        }
        double[] names = tabulate((node, component) -> part.isOnInterface(node, posed.degree())
                ? (double) (part.pointNumber(node, posed.degree()) * components + component)
                : -1);
        return Distribution.byNames(
                ranks, 1, Arrays.stream(names).mapToLong(name -> (long) name).toArray());
    }

    private double[] tabulate(Layout.Field field) {
        return posed.layout().tabulate(nodes(posed.degree()), posed.problem().components(), field);
    }

    /** The values of its elements' matrices. */
    long matrixValues() {
        long side = (long) posed.nodesPerElement() * posed.problem().components();
        return side * side * part.count(0) * part.count(1) * part.count(2);
    }
}
