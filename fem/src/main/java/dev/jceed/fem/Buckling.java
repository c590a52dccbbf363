package dev.jceed.fem;

import dev.jceed.internal.fem.solver.ArgumentChecks;
import dev.jceed.internal.fem.stability.BucklingProblem;

/** The lowest buckling load factors of a {@link Solid} and their shapes. An immutable value on the host. */
public final class Buckling {
    private final Mesh mesh;
    private final BucklingProblem.Result result;

    Buckling(Mesh mesh, BucklingProblem.Result result) {
        this.mesh = mesh;
        this.result = result;
    }

    /**
     * A copy of the positive factors by which the loads and the fixed values must be multiplied to buckle the body, in rising
     * order and each as often as it is repeated. A factor at which the strain would exceed 1 is left out. So there may be fewer
     * than were asked for, and under pure tension there is none.
     */
    public double[] loadFactors() {
        return result.loadFactors().stream().mapToDouble(Double::doubleValue).toArray();
    }

    /** The buckling mode of a load factor, counted from 0. It is scaled so that its largest component is 1. */
    public Field shape(int mode) {
        return result.shapes()
                .get(ArgumentChecks.index("mode", mode, result.shapes().size()));
    }

    /** How the eigensolver ended. */
    public Convergence convergence() {
        return result.convergence();
    }

    /** The shapes, as the fields {@code mode_1}, {@code mode_2} and so on. */
    public Vtu vtu() {
        return Vtu.ofModes(mesh, result.shapes());
    }

    @Override
    public String toString() {
        return "buckling at the load factors " + result.loadFactors();
    }
}
