package dev.jceed.internal.gpu.source;

import dev.jceed.internal.plan.Mode;

/** The way of one space between its vector and the physics at the present point. */
interface Leg {
    /** In place of a direction: the value itself. */
    int VALUE = -1;

    /** The doubles that a thread holds for it while the physics runs. */
    default int heldDoubles() {
        return 0;
    }

    /** Which derivative a slot of a field is. Gradients are {@code [direction][component]}. */
    static int direction(Mode mode, int slot, int components) {
        return mode == Mode.GRAD ? slot / components : VALUE;
    }

    interface Input extends Leg {
        /** The expression for a component's value, or its derivative along a direction. */
        String read(int direction, int component);
    }

    interface Output extends Leg {
        /** The statement that takes what multiplies a test function's value, or its derivative along a direction. */
        String write(int direction, int component, String value);
    }
}
