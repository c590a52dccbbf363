package dev.jceed.fem;

import java.util.Arrays;
import java.util.List;

/** The lowest buckling load factors of a {@link Solid} and their shapes. An immutable value on the host. */
public final class Buckling {
    private final Mesh mesh;
    private final double[] loadFactors;
    private final List<Field> shapes;
    private final Convergence convergence;

    Buckling(Mesh mesh, double[] loadFactors, List<Field> shapes, Convergence convergence) {
        this.mesh = mesh;
        this.loadFactors = loadFactors;
        this.shapes = shapes;
        this.convergence = convergence;
    }

    /**
     * A copy of the positive factors by which the loads and the fixed values must be multiplied to buckle the body, in rising
     * order and each as often as it is repeated. A factor at which the strain would exceed 1 is left out. So there may be fewer
     * than were asked for, and under pure tension there is none.
     */
    public double[] loadFactors() {
        return loadFactors.clone();
    }

    /** The shape of a load factor, from 0. It is scaled so that its largest component is 1. */
    public Field shape(int mode) {
        return shapes.get(mode);
    }

    /** How the eigensolver ended. */
    public Convergence convergence() {
        return convergence;
    }

    /** The shapes, as the fields {@code mode_1}, {@code mode_2} and so on. */
    public Vtu vtu() {
        return Vtu.ofModes(mesh, shapes);
    }

    @Override
    public String toString() {
        return "buckling at the load factors " + Arrays.toString(loadFactors);
    }
}
