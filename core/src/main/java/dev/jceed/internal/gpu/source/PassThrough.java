package dev.jceed.internal.gpu.source;

import dev.jceed.internal.model.Mode;
import dev.jceed.internal.plan.FieldSpace;

/**
 * A space with no basis, whose nodes are the points.
 *
 * @param point the present point's number in its element
 */
record PassThrough(Addressing addressing, FieldSpace space, NodeIndex point)
        implements PointAccess.Input, PointAccess.Output {
    @Override
    public String read(Mode mode, int part, int component) {
        return addressing.loadOnce(space, point, Integer.toString(component));
    }

    @Override
    public String write(Mode mode, int part, int component, String value) {
        return "if (live) " + addressing.write(space, point, Integer.toString(component), value);
    }
}
