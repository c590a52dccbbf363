package dev.jceed.internal.gpu.source;

import dev.jceed.internal.model.Mode;

/** The way of one space between its vector and the physics at the present point. */
interface Leg {
    interface Input extends Leg {
        /** The expression for one part of a component, such as its derivative along one direction. */
        String read(Mode mode, int part, int component);
    }

    interface Output extends Leg {
        /** The statement that takes what multiplies one part of a component's test functions. */
        String write(Mode mode, int part, int component, String value);
    }
}
