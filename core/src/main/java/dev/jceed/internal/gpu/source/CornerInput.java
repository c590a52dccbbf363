package dev.jceed.internal.gpu.source;

import dev.jceed.internal.model.Lagrange;
import dev.jceed.internal.model.Mode;
import dev.jceed.internal.model.TensorBasis;
import dev.jceed.internal.plan.FieldSpace;
import dev.jceed.internal.plan.Port;

/**
 * The gradient of a multilinear field, such as the coordinates of straight-sided cells. It needs no tile and no
 * barrier: each thread reads all the corners and keeps the few linear functions that describe its column.
 */
final class CornerInput implements PointAccess.Input {
    private static final double[] ENDS = {-1, 1};

    private final KernelContext context;
    private final FieldSpace space;
    private final String name;
    private final String abscissae;

    static boolean suits(FieldSpace space, TensorBasis basis) {
        double[] points = basis.rule().points();
        // An active field whose points are its corners is cheaper as a TensorInput, which loads each node once and
        // uses the tiles that the outputs need anyway.
        boolean direct = basis.interp().isIdentity() && space.ports().getFirst().vector() == Port.ACTIVE;
        return space.has(Mode.GRAD)
                && !direct
                && basis.dimension() > 1
                && basis.interp().equals(Lagrange.values(ENDS, points))
                && basis.grad().equals(Lagrange.derivatives(ENDS, points));
    }

    CornerInput(KernelContext context, FieldSpace space, TensorBasis basis) {
        this.context = context;
        this.space = space;
        name = "linear" + space.index();
        abscissae = context.tables.array("points", basis.rule().points());
        context.phase(Phase.DECLARE).line("Linear $[$][$];", name, space.components(), context.dimension);
        ElementLines columns = context.columns();
        String x = CppCode.fill("$[$]", abscissae, columns.index(0));
        String place = context.dimension == 2 ? x : CppCode.fill("$, $[$]", x, abscissae, columns.index(1));
        context.eachComponent(Phase.COLUMN, context.has(columns), space.components(), code -> {
            code.line("double corners[$];", basis.nodes());
            code.each(
                    "n",
                    basis.nodes(),
                    "corners[n] = $;",
                    context.addressing.load(space, new NodeIndex("0", "n"), "c"));
            code.line("column_of_corners(corners, $, $[c]);", place, name);
        });
    }

    @Override
    public String read(Mode mode, int part, int component) {
        int direction = ContractionPlan.channel(mode, part);
        return direction == context.lastDirection()
                ? CppCode.fill("$[$][0].slope", name, component)
                : CppCode.fill("$[$][$].at($[k])", name, component, direction + 1, abscissae);
    }

    /** What a thread holds for it while the physics runs. */
    int heldDoubles() {
        return 2 * context.dimension * space.components();
    }
}
