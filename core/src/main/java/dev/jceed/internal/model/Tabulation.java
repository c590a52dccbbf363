package dev.jceed.internal.model;

/** A basis, as its values at the quadrature points of the reference element. */
public sealed interface Tabulation permits Separable, DenseBasis {
    int dimension();

    int nodes();

    int points();

    /** How many numbers a mode has for each component, such as 3 for a gradient in 3D; 0 if the basis lacks it. */
    int parts(Mode mode);

    /** A mode's matrix for the whole element, as {@code [part][point][node]}. Not for weights. */
    Matrix table(Mode mode);

    /** The quadrature rule; for a tensor product, that of each direction. {@link Rule#NONE} if the points are no rule. */
    default Rule rule() {
        return Rule.NONE;
    }

    /** The weight of each point. Empty if the points are no quadrature rule. */
    default double[] weights() {
        return rule().weights();
    }
}
