package dev.jceed.internal.formula;

import dev.jceed.fem.SpatialFunction;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Arithmetic in a few variables, such as {@code sin(pi*x) * y^2}. It is constant if it names no variable. */
public record Formula(String text, Term term, boolean constant) implements ToDoubleFunction<double[]> {
    public static final List<String> SPACE = List.of("x", "y", "z");

    /**
     * A formula in x, y and z.
     *
     * @throws IllegalArgumentException with the place and the cause of the first mistake
     */
    public static Formula parse(String text) {
        return parse(text, SPACE);
    }

    /** A formula in the variables named, whose values it takes in that order. */
    public static Formula parse(String text, List<String> variables) {
        return new Parser(text, variables).single();
    }

    /** Formulas with commas between them, such as the components of a vector. */
    public static List<Formula> parseList(String text, List<String> variables) {
        return new Parser(text, variables).list();
    }

    /**
     * The value. Variables beyond the end of the array are 0, as z is in 2D.
     *
     * @throws IllegalArgumentException if it is not finite
     */
    @Override
    public double applyAsDouble(double[] values) {
        double value = term.at(values);
        if (Double.isFinite(value)) {
            return value;
        }
        String place = Arrays.stream(values).mapToObj(Double::toString).collect(Collectors.joining(", ", " at (", ")"));
        throw new IllegalArgumentException("the formula '" + Scanner.excerpt(text, 0) + "' is "
                + (Double.isNaN(value) ? "undefined" : "infinite") + (constant ? "" : place));
    }

    /** With x, y and z as its first variables. A constant is evaluated now, and known as one. */
    public SpatialFunction inSpace() {
        return constant
                ? SpatialFunction.constant(applyAsDouble(new double[0]))
                : (x, y, z) -> applyAsDouble(new double[] {x, y, z});
    }
}
