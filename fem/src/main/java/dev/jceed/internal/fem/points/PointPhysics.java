package dev.jceed.internal.fem.points;

import dev.jceed.Eval;
import dev.jceed.QFunction;
import dev.jceed.fem.Tensor;
import dev.jceed.internal.fem.material.Corotation;
import dev.jceed.internal.fem.material.ElasticLaw;
import java.lang.invoke.MethodHandles;

/**
 * The kernels of the material point method. Gradients are in reference coordinates, as [direction][component].
 *
 * <p>A step displaces the nodes by u, and D is the gradient of u at a point. One pressure at each point would lock a nearly
 * incompressible body, so the points of a cell share one change of volume (the F-bar method): F becomes s (I + D) F, where the
 * number s makes det(s (I + D)) the mean of det(I + D) over the body's volume in that cell.
 */
@SuppressWarnings("serial") // its lambdas are serializable only so that core can find their code
public final class PointPhysics {
    // A point's place is its position, and then its cell.
    static final int CELL = 3;
    public static final int PLACE = 4;

    // Its state is F - I and the first Piola stress, both by rows, and the work that the stress has absorbed.
    static final int STRESS = 9;
    static final int WORK = 18;
    public static final int STATE = 19;

    // Its increment is D by rows, and the work done against gravity. All work is for a unit of undeformed volume.
    private static final int LIFT = 9;
    static final int INCREMENT = 10;

    // A cell's volumes are the sum of its points' volumes before the step, and how much that grows.
    private static final int BEFORE = 0;
    private static final int GROWTH = 1;
    static final int VOLUMES = 2;

    // A point's status code ("news") is 0 if it stays in its cell, its new cell + 1 if it moves, -1 - side if it leaves
    // the grid through a side, or one of these.
    static final int INVERTED = -7;
    static final int NOT_FINITE = -8;

    /** A node gets (share * momentum + time * force) / mass + time * gravity, or nothing if it is lighter than empty. */
    record Division(double share, double time, double x, double y, double z, double empty) {}

    /** A point keeps this share of its velocity, and adds the nodes' change. */
    record Kick(double kept, double density) {}

    /** The nodes move for a time. The last three are the weight of a unit of undeformed volume. */
    record Drift(GridAxes axes, double time, double x, double y, double z) {}

    record Spread(GridAxes axes, double density) {}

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
            .parameters(new Kick(1, 1))
            .input("change", 3, Eval.INTERP)
            .input("volume", 1, Eval.NONE)
            .input("velocity", 3, Eval.NONE)
            .output("next", 3, Eval.NONE)
            .output("squaredSpeed", 1, Eval.NONE)
            .output("momentum", 3, Eval.INTERP)
            .body((p, change, volume, velocity, next, squaredSpeed, momentum) -> {
                for (int c = 0; c < 3; c++) {
                    next[c] = p.kept() * velocity[c] + change[c];
                    momentum[c] = p.density() * volume[0] * next[c];
                }
                squaredSpeed[0] = next[0] * next[0] + next[1] * next[1] + next[2] * next[2];
            });

    private PointPhysics() {}

    /** Moves the points with the nodes' velocity, and sums their volumes and their present mean stresses over each cell. */
    static QFunction drift(GridAxes axes) {
        return QFunction.named("motion of material points")
                .parameters(new Drift(axes, 0, 0, 0, 0))
                .input("velocity", 3, Eval.INTERP)
                .input("slopes", 9, Eval.GRAD)
                .input("volume", 1, Eval.NONE)
                .input("place", PLACE, Eval.NONE)
                .input("state", STATE, Eval.NONE)
                .output("next", PLACE, Eval.NONE)
                .output("reference", 3, Eval.NONE)
                .output("increment", INCREMENT, Eval.NONE)
                .output("news", 1, Eval.NONE)
                .output("cellVolumes", VOLUMES, Eval.INTERP)
                .output("cellTension", 1, Eval.INTERP)
                .pointBody((p, point) -> {
                    double[] velocity = point.input("velocity");
                    double[] slopes = point.input("slopes");
                    double[] place = point.input("place");
                    double[] state = point.input("state");
                    double[] next = point.output("next");
                    double volume = point.input("volume")[0];
                    for (int d = 0; d < 3; d++) {
                        next[d] = place[d] + p.time() * velocity[d];
                        point.output("reference")[d] = p.axes().axis(d).reference(next[d]);
                    }
                    next[CELL] = p.axes().cell(next, 0);

                    Tensor change = Tensor.of((c, d) ->
                            slopes[3 * d + c] * (2 * p.time() / p.axes().axis(d).spacing()));
                    store(change, point.output("increment"), 0);
                    point.output("increment")[LIFT] =
                            -p.time() * (p.x() * velocity[0] + p.y() * velocity[1] + p.z() * velocity[2]);
                    point.output("news")[0] = news(p.axes(), next, change.determinantChange(), place[CELL]);

                    double present = volume * (1 + tensor(state, 0).determinantChange());
                    point.output("cellVolumes")[BEFORE] = present;
                    point.output("cellVolumes")[GROWTH] = present * change.determinantChange();
                    point.output("cellTension")[0] =
                            volume * kirchhoff(state, 0).trace() / 3;
                });
    }

    private static double news(GridAxes axes, double[] next, double volumeChange, double cellBefore) {
        if (!Double.isFinite(next[0] + next[1] + next[2] + volumeChange)) {
            return NOT_FINITE;
        }
        if (volumeChange <= -1) {
            return INVERTED;
        }
        int side = axes.sidePassed(next, 0);
        return side >= 0 ? -1 - side : next[CELL] == cellBefore ? 0 : next[CELL] + 1;
    }

    /** Strains the points, and finds their new stresses and how much their strain and potential energy rise. */
    static QFunction strain(ElasticLaw material, MethodHandles.Lookup lookup) {
        return QFunction.named("stresses of material points")
                .lookup(lookup)
                .adapters(PointPhysics.class, Corotation.class, ElasticLaw.class)
                .parameters(material.parameters())
                .input("volume", 1, Eval.NONE)
                .input("state", STATE, Eval.NONE)
                .input("increment", INCREMENT, Eval.NONE)
                .input("cellVolumes", VOLUMES, Eval.INTERP)
                .output("next", STATE, Eval.NONE)
                .output("rise", 1, Eval.NONE)
                .output("cellTension", 1, Eval.INTERP)
                .body((law, volume, state, increment, cellVolumes, next, rise, cellTension) -> {
                    Tensor before = tensor(state, 0);
                    Tensor change = withVolumeChange(tensor(increment, 0), cellVolumes[GROWTH] / cellVolumes[BEFORE])
                            .times(before.plusIdentity(1));
                    Tensor after = before.plus(change);
                    Tensor stress = Corotation.stress(material, law, after);
                    // Simpson's rule is two orders more accurate than the step, whose error it is to show.
                    Tensor midway = Corotation.stress(material, law, before.plus(change.times(0.5)));
                    double work = tensor(state, STRESS)
                                    .plus(midway.times(4))
                                    .plus(stress)
                                    .dot(change)
                            / 6;
                    store(after, next, 0);
                    store(stress, next, STRESS);
                    next[WORK] = state[WORK] + work;
                    rise[0] = work + increment[LIFT];
                    cellTension[0] = volume[0] * kirchhoff(next, 0).trace() / 3;
                });
    }

    /** s (I + D) - I, with the s for which the volume changes by this share. No terms of size 1 cancel. */
    private static Tensor withVolumeChange(Tensor change, double wanted) {
        double own = change.determinantChange();
        double cubeLessOne = (wanted - own) / (1 + own);
        double s = Math.cbrt(1 + cubeLessOne);
        return change.times(s).plusIdentity(cubeLessOne / (1 + s + s * s));
    }

    /**
     * The particle-to-grid transfer of mass and force. The force is minus the exact derivative of the strain energy by u, so
     * a point has its own deviatoric stress and its cell's pressure.
     */
    static QFunction spread(GridAxes axes) {
        return QFunction.named("forces of material points")
                .parameters(new Spread(axes, 1))
                .input("volume", 1, Eval.NONE)
                .input("before", STATE, Eval.NONE)
                .input("after", STATE, Eval.NONE)
                .input("increment", INCREMENT, Eval.NONE)
                .input("cellVolumes", VOLUMES, Eval.INTERP)
                .input("cellTension", 1, Eval.INTERP)
                .output("mass", 1, Eval.INTERP)
                .output("force", 9, Eval.GRAD)
                .body((p, volume, before, after, increment, cellVolumes, cellTension, mass, force) -> {
                    Tensor step = tensor(increment, 0).plusIdentity(1);
                    double swelling = (1 + tensor(before, 0).determinantChange()) * step.determinant();
                    double tension = cellTension[0] / (cellVolumes[BEFORE] + cellVolumes[GROWTH]);
                    Tensor stress = kirchhoff(after, 0)
                            .deviator()
                            .plusIdentity(swelling * tension)
                            .times(step.inverse().transpose());
                    mass[0] = p.density() * volume[0];
                    for (int d = 0; d < 3; d++) {
                        for (int c = 0; c < 3; c++) {
                            force[3 * d + c] = -2 / p.axes().axis(d).spacing() * volume[0] * stress.get(c, d);
                        }
                    }
                });
    }

    /** The Kirchhoff stress P F^T of the state that starts there. */
    public static Tensor kirchhoff(double[] states, int start) {
        return tensor(states, start + STRESS)
                .times(tensor(states, start).plusIdentity(1).transpose());
    }

    /** The tensor whose rows start there. */
    public static Tensor tensor(double[] values, int start) {
        return Tensor.of((i, j) -> values[start + 3 * i + j]);
    }

    static void store(Tensor tensor, double[] values, int start) {
        for (int k = 0; k < 9; k++) {
            values[start + k] = tensor.get(k / 3, k % 3);
        }
    }
}
