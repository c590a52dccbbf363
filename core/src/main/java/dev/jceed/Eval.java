package dev.jceed;

import dev.jceed.internal.model.Mode;

/** How a field of a {@link QFunction} relates to the nodal values behind it. */
public enum Eval {
    /** The data is already at the quadrature points, and passes through with no basis. */
    NONE,
    /**
     * The value of each component. For an H(div) or H(curl) basis with C components, slot {@code d * C + c} holds
     * direction d of component c.
     */
    INTERP,
    /**
     * The derivatives in reference coordinates. With C components, slot {@code d * C + c} holds that of component c in
     * direction d.
     */
    GRAD,
    /** The divergence of each component of an H(div) basis, in reference coordinates. */
    DIV,
    /** The curl of each component of an H(curl) basis, in reference coordinates: in 3D three directions, laid out as a gradient. */
    CURL,
    /** The quadrature weight on the reference element, or 1 at arbitrary points. Only an input of size 1 can be a weight. */
    WEIGHT;

    Mode mode() {
        return Mode.valueOf(name());
    }
}
