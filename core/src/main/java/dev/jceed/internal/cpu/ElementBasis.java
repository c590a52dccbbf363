package dev.jceed.internal.cpu;

/** Takes one component of one element between its nodes and its points, for one part of a field's mode. */
interface ElementBasis {
    /** Adds the part's values at the points to {@code points}. */
    void toPoints(int part, double[] nodes, double[] points);

    /** Adds the transpose of {@link #toPoints} to {@code nodes}. */
    void toNodes(int part, double[] points, double[] nodes);
}
