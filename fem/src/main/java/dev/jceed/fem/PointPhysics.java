package dev.jceed.fem;

import dev.jceed.Eval;
import dev.jceed.QFunction;
import dev.jceed.fem.BoxGrid.Axes;
import java.lang.invoke.MethodHandles;

/** The kernels of the material point method. Gradients are in reference coordinates, as [direction][component]. */
final class PointPhysics {
    // A point's state is its position, the displacement's gradient by rows, and its cell.
    static final int GRADIENT = 3;
    static final int CELL = 12;
    static final int STATE = 13;

    /** A point's constants are its mass, and its first volume over half of a cell's length in each direction. */
    static final int CONSTANTS = 4;

    // The news of a point is 0 if it stays in its cell, 1 more than its new cell, one of these, or -1 less the side
    // through which it leaves.
    static final int INVERTED = -7;
    static final int NOT_FINITE = -8;

    /** A node gets (share * momentum + time * force) / mass + time * gravity, or nothing if it is lighter than empty. */
    record Division(double share, double time, double x, double y, double z, double empty) {}

    record Kick(double kept) {}

    record Drift(Axes axes, double time) {}

    static final QFunction DIVIDE = QFunction.named("nodes of material points")
            .parameters(new Division(0, 0, 0, 0, 0, 0))
            .input("momentum", 3, Eval.NONE)
            .input("mass", 1, Eval.NONE)
            .input("force", 3, Eval.NONE)
            .input("freedom", 3, Eval.NONE)
            .output("result", 3, Eval.NONE)
            .body((p, momentum, mass, force, freedom, result) -> {
                double[] gravity = {p.x(), p.y(), p.z()};
                for (int c = 0; c < 3; c++) {
                    double value = (p.share() * momentum[c] + p.time() * force[c]) / mass[0] + p.time() * gravity[c];
                    result[c] = mass[0] > p.empty() && freedom[c] > 0 ? value : 0;
                }
            });

    static final QFunction KICK = QFunction.named("velocities of material points")
            .parameters(new Kick(1))
            .input("change", 3, Eval.INTERP)
            .input("constants", CONSTANTS, Eval.NONE)
            .input("velocity", 3, Eval.NONE)
            .output("next", 3, Eval.NONE)
            .output("momentum", 3, Eval.INTERP)
            .body((p, change, constants, velocity, next, momentum) -> {
                for (int c = 0; c < 3; c++) {
                    next[c] = p.kept() * velocity[c] + change[c];
                    momentum[c] = constants[0] * next[c];
                }
            });

    private PointPhysics() {}

    /** Takes the points' mass, momentum and stress to the nodes. */
    static QFunction spread(Material material, MethodHandles.Lookup lookup) {
        return QFunction.named("forces of material points")
                .lookup(lookup)
                .adapters(PointPhysics.class, Material.class)
                .parameters(material.parameters())
                .input("constants", CONSTANTS, Eval.NONE)
                .input("state", STATE, Eval.NONE)
                .input("velocity", 3, Eval.NONE)
                .output("mass", 1, Eval.INTERP)
                .output("momentum", 3, Eval.INTERP)
                .output("force", 9, Eval.GRAD)
                .body((law, constants, state, velocity, mass, momentum, force) -> {
                    Tensor gradient = gradient(state, 0);
                    Tensor kirchhoff = material.stress(law, gradient)
                            .times(gradient.plusIdentity(1).transpose());
                    mass[0] = constants[0];
                    for (int c = 0; c < 3; c++) {
                        momentum[c] = constants[0] * velocity[c];
                        for (int d = 0; d < 3; d++) {
                            force[3 * d + c] = -constants[1 + d] * kirchhoff.get(c, d);
                        }
                    }
                });
    }

    /** Moves and strains the points with the nodes' velocity. */
    static QFunction drift(Axes axes) {
        return QFunction.named("motion of material points")
                .parameters(new Drift(axes, 0))
                .input("velocity", 3, Eval.INTERP)
                .input("slopes", 9, Eval.GRAD)
                .input("state", STATE, Eval.NONE)
                .output("next", STATE, Eval.NONE)
                .output("reference", 3, Eval.NONE)
                .output("news", 1, Eval.NONE)
                .body((p, velocity, slopes, state, next, reference, news) -> {
                    Tensor before = gradient(state, 0);
                    Tensor change = Tensor.of((c, d) ->
                            slopes[3 * d + c] * (2 * p.time() / p.axes().axis(d).spacing()));
                    Tensor after = before.plus(change.times(before.plusIdentity(1)));
                    for (int k = 0; k < 9; k++) {
                        next[GRADIENT + k] = after.get(k / 3, k % 3);
                    }
                    for (int d = 0; d < 3; d++) {
                        next[d] = state[d] + p.time() * velocity[d];
                        reference[d] = p.axes().axis(d).reference(next[d]);
                    }
                    next[CELL] = p.axes().cell(next, 0);
                    news[0] = news(p.axes(), next, after.determinantChange(), state[CELL]);
                });
    }

    private static double news(Axes axes, double[] next, double volumeChange, double cellBefore) {
        if (!Double.isFinite(next[0] + next[1] + next[2] + volumeChange)) {
            return NOT_FINITE;
        }
        if (volumeChange <= -1) {
            return INVERTED;
        }
        int side = axes.sidePassed(next, 0);
        return side >= 0 ? -1 - side : next[CELL] == cellBefore ? 0 : next[CELL] + 1;
    }

    /** Of the state that starts there. */
    static Tensor gradient(double[] states, int start) {
        return Tensor.of((i, j) -> states[start + GRADIENT + 3 * i + j]);
    }
}
