package dev.jceed.internal.workloads;

/** What a workload computes, with the data that only this physics needs. */
@SuppressWarnings("ArrayRecordComponent") // never compared
sealed interface Physics {
    /** The sum of so many operators, each on an equal run of the cells. */
    record Laplace(int parts) implements Physics {}

    /** The Jacobian of {@link NeoHookean} at a displacement, which has the layout of the input. */
    record Elasticity(double[] displacement) implements Physics {}

    /**
     * The mass of points, which are numbered cell by cell.
     *
     * @param starts each cell's first point, and then the number of points
     * @param places reference coordinates, as {@code [point][direction]}
     */
    record PointMass(int[] starts, double[] places, double[] masses) implements Physics {}
}
