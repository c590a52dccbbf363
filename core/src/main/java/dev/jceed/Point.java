package dev.jceed;

import dev.jceed.internal.qfunction.QFunctionField;

/**
 * The fields of a {@link QFunction} at one quadrature point, by name, for a body with any number of them.
 *
 * <p>Names are looked up when the body is translated, so they cost nothing in a kernel. A point and its arrays are
 * valid only during the call that receives them.
 */
public final class Point {
    // The physics compiler executes this class as a part of the body, so it keeps to the Java that physics may use.
    private final QFunctionField[] fields;
    private final double[][] values;

    Point(QFunctionField[] fields, double[][] values) {
        this.fields = fields;
        this.values = values;
    }

    /**
     * Returns the slots of an input, which must not be written.
     *
     * @throws IllegalArgumentException if no input has this name
     */
    public double[] input(String name) {
        return find(name, false);
    }

    /**
     * Returns the slots of an output, which start at zero.
     *
     * @throws IllegalArgumentException if no output has this name
     */
    public double[] output(String name) {
        return find(name, true);
    }

    private double[] find(String name, boolean output) {
        for (int i = 0; i < fields.length; i++) {
            if (fields[i].output() == output && fields[i].name().equals(name)) {
                return values[i];
            }
        }
        String valid = "";
        for (QFunctionField field : fields) {
            if (field.output() == output) {
                valid += " '" + field.name() + "'";
            }
        }
        throw new IllegalArgumentException(
                "no " + (output ? "output" : "input") + " is named '" + name + "'; choose from" + valid);
    }
}
