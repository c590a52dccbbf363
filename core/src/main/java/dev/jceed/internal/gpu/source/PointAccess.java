package dev.jceed.internal.gpu.source;

import dev.jceed.internal.model.Mode;

/** How the physics at the current quadrature point reads an input space, or writes an output space. */
interface PointAccess {
    interface Input extends PointAccess {
        /** The expression for one part of a component, such as its derivative along one direction. */
        String read(Mode mode, int part, int component);
    }

    interface Output extends PointAccess {
        /** The statement that takes what multiplies one part of a component's test functions. */
        String write(Mode mode, int part, int component, String value);
    }
}
