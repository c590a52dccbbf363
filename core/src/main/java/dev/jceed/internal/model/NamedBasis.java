package dev.jceed.internal.model;

import java.util.Arrays;

/**
 * The tables of a basis, with what is known of its origin. Checks and messages need that; backends use the tables alone.
 *
 * @param kind such as {@code Lagrange basis}
 * @param degree the polynomial degree of a built-in Lagrange basis, and otherwise {@link #NO_DEGREE}
 */
public record NamedBasis(String kind, Tabulation tables, int degree) {
    public static final int NO_DEGREE = -1;

    /** A basis that is known only by its tables. */
    public NamedBasis(String kind, Tabulation tables) {
        this(kind, tables, NO_DEGREE);
    }

    public boolean isLagrange() {
        return degree != NO_DEGREE;
    }

    public boolean isTensor() {
        return tables instanceof TensorBasis;
    }

    public boolean isTensorLagrange() {
        return isLagrange() && isTensor();
    }

    /**
     * False if the two are known to have different points. Coordinates are compared only between Lagrange bases, which are
     * known to be tabulated where their rules say, and not between a simplex and its face, whose coordinates differ.
     */
    public boolean mayHaveThePointsOf(NamedBasis other) {
        boolean comparable = isLagrange()
                && other.isLagrange()
                && isTensor() == other.isTensor()
                && (isTensor() || tables.dimension() == other.tables.dimension());
        return tables.points() == other.tables.points()
                && (!comparable
                        || Arrays.equals(
                                tables.rule().points(), other.tables.rule().points()));
    }

    /** Throws if the table of a mode for the whole element is too large for an array. */
    public void checkTableSize(Mode mode) {
        long size = (long) tables.parts(mode) * tables.points() * tables.nodes();
        Checks.range("the size of a table", size, 0, Checks.MAX_ARRAY_LENGTH);
    }

    @Override
    public String toString() {
        Rule rule = tables.rule();
        String size = isLagrange() ? " of degree " + degree : " with " + tables.nodes() + " nodes";
        String points = rule.size() == 0 ? tables.points() + " points" : rule + (isTensor() ? " a direction" : "");
        return tables.dimension() + "D " + kind + size + " on " + points;
    }
}
