package dev.jceed;

/** How a field of a {@link QFunction} relates to the nodal values behind it. */
public enum Eval {
    /** The data is already at the quadrature points, and passes through with no basis. */
    NONE,
    /** The value of each component. */
    INTERP,
    /**
     * The derivatives in reference coordinates. With C components, slot {@code d * C + c} holds that of component c in
     * direction d.
     */
    GRAD,
    /** The quadrature weight on the reference element. Only an input of size 1 can be a weight. */
    WEIGHT
}
