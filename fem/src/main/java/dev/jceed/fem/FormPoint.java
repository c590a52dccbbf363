package dev.jceed.fem;

import dev.jceed.internal.fem.form.PointValues;
import dev.jceed.internal.fem.form.Variables;

/**
 * One quadrature point, as a term of a {@link Form} sees it. All quantities are in physical coordinates, and the quadrature
 * weight and the Jacobian determinant are applied afterwards. A kernel computes only what the term reads.
 *
 * <p>A method with no component is for a scalar. On a boundary, a gradient is the tangential gradient.
 */
public final class FormPoint {
    // The physics compiler executes this class as a part of each term, so it keeps to the Java that physics may use.
    private final PointValues at;

    FormPoint(PointValues at) {
        this.at = at;
    }

    /** The mesh's dimension, 2 or 3. */
    public int dimension() {
        return at.position.length;
    }

    /** The components of the unknown and of the test function. */
    public int components() {
        return at.source.length;
    }

    /** The first coordinate. */
    public double x() {
        return position(0);
    }

    /** The second coordinate. */
    public double y() {
        return position(1);
    }

    /** The third coordinate, or 0 in 2D. */
    public double z() {
        return dimension() == 3 ? position(2) : 0;
    }

    /** A coordinate. */
    public double position(int direction) {
        return at.position[direction];
    }

    /** A component of the outward unit normal, on the mesh's boundary. */
    public double normal(int direction) {
        return at.normal[direction];
    }

    /** The unknown. */
    public double value() {
        return value(only(Variables.UNKNOWN));
    }

    /** A component of the unknown. */
    public double value(int component) {
        return at.values[Variables.UNKNOWN][component];
    }

    /** One of the form's coefficients or fields. */
    public double value(String name) {
        return value(name, only(at.variables.indexOf(name)));
    }

    /** A component of one of the form's fields. */
    public double value(String name, int component) {
        return at.values[at.variables.indexOf(name)][component];
    }

    /** A derivative of the unknown. */
    public double gradient(int direction) {
        return gradient(only(Variables.UNKNOWN), direction);
    }

    /** A derivative of a component of the unknown. */
    public double gradient(int component, int direction) {
        return at.gradients[Variables.UNKNOWN][component][direction];
    }

    /** A derivative of one of the form's fields. */
    public double gradient(String name, int direction) {
        return gradient(name, only(at.variables.indexOf(name)), direction);
    }

    /** A derivative of a component of one of the form's fields. */
    public double gradient(String name, int component, int direction) {
        return at.gradients[at.variables.indexOf(name)][component][direction];
    }

    /** Adds a factor times the test function to the integrand. */
    public void timesTest(double factor) {
        timesTest(only(Variables.UNKNOWN), factor);
    }

    /** Adds a factor times a component of the test function. */
    public void timesTest(int component, double factor) {
        at.source[component] += factor;
    }

    /** Adds a factor times a derivative of the test function. */
    public void timesTestGradient(int direction, double factor) {
        timesTestGradient(only(Variables.UNKNOWN), direction, factor);
    }

    /** Adds a factor times a derivative of a component of the test function. */
    public void timesTestGradient(int component, int direction, double factor) {
        at.flux[component][direction] += factor;
    }

    private int only(int variable) {
        int components = at.values[variable].length;
        if (components != 1) {
            throw new IllegalArgumentException("there are " + components + " components here, so name one");
        }
        return 0;
    }
}
