package dev.jceed.fem;

import dev.jceed.QFunction;
import dev.jceed.internal.fem.checkpoint.History;
import dev.jceed.internal.fem.solid.BodyProblem;
import dev.jceed.internal.fem.solid.NodalStress;
import dev.jceed.internal.fem.stepping.Stepper;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A {@link Solid} at one step of a run. An immutable value on the host, which outlives the run and its {@code Ceed}. */
public final class Deformation {
    private final BodyProblem body;
    private final List<QFunction> laws;
    private final Field displacement;

    private final boolean isDynamic;

    /** Empty without dynamics, and on a rank with no nodes. */
    private final double[] velocity;

    private final History.Readings readings;
    private final Optional<LargeDeformation> beyondSmallStrain;
    private volatile @Nullable Field stress;
    private volatile @Nullable Field vonMises;

    Deformation(
            BodyProblem body,
            List<QFunction> laws,
            Stepper.State state,
            History.Readings readings,
            boolean isDynamic,
            Optional<LargeDeformation> beyondSmallStrain) {
        this.beyondSmallStrain = beyondSmallStrain;
        this.body = body;
        this.laws = laws;
        this.isDynamic = isDynamic;
        this.readings = readings;
        displacement = new Field(body.space(), state.displacement());
        velocity = state.velocity();
    }

    /** How many steps led here. */
    public int step() {
        return readings.step();
    }

    /** The time, which in a quasistatic run goes from 0 to 1. */
    public double time() {
        return readings.time();
    }

    /** How far each point has moved. */
    public Field displacement() {
        return displacement;
    }

    /** The velocity, which is 0 without dynamics. */
    public Field velocity() {
        return new Field(
                body.space(), isDynamic ? velocity : new double[body.space().length()]);
    }

    /** The greatest length of a node's displacement. */
    public double maxDisplacement() {
        return readings.maxDisplacement();
    }

    /** The integral of the materials' {@link Material#energy}. */
    public double strainEnergy() {
        return readings.strainEnergy();
    }

    /** The kinetic energy, which is 0 without dynamics. */
    public double kineticEnergy() {
        return readings.kineticEnergy();
    }

    /**
     * Present if a linear or small-strain material has deformed beyond the range of such a model, at this step or an earlier
     * one since the run started or resumed. The run also logs it as a warning.
     */
    public Optional<LargeDeformation> beyondSmallStrain() {
        return beyondSmallStrain;
    }

    /** The names of the groups on which something is fixed. */
    public List<String> supports() {
        return List.copyOf(readings.reactions().keySet());
    }

    /**
     * The total force of a support on the body. Where two supports fix one component of a node, it counts for the later one.
     *
     * @throws IllegalArgumentException if nothing is fixed on the group
     */
    public double[] reaction(String group) {
        double[] force = readings.reactions()
                .get(
                        readings.reactions().containsKey(group)
                                ? group
                                : body.space().mesh().group(group).name());
        if (force == null) {
            throw new IllegalArgumentException(
                    "nothing is fixed on '" + group + "', so it has no reaction; the supports are " + supports());
        }
        return force.clone();
    }

    /**
     * The Cauchy stress as xx, yy, zz, xy, yz and xz. At each node it is averaged over the adjacent cells.
     *
     * @throws IllegalStateException if a value that a law captured has changed between the solve and the first call
     */
    public Field stress() {
        Field known = stress;
        if (known == null) {
            laws.forEach(QFunction::checkCapturedValues);
            known = new Field(
                    body.space().withComponents(NodalStress.SIZE),
                    NodalStress.of(body.space().numbering(), displacement.shared(), body.materials()));
            stress = known;
        }
        return known;
    }

    /** The von Mises equivalent of {@link #stress} at each node. */
    public Field vonMises() {
        Field known = vonMises;
        if (known == null) {
            known = new Field(body.space().withComponents(1), NodalStress.vonMises(stress().shared()));
            vonMises = known;
        }
        return known;
    }

    /** The fields {@code displacement}, {@code von_mises} and {@code stress}, and in dynamics {@code velocity}. */
    public Vtu vtu() {
        Vtu vtu = Vtu.of("displacement", displacement)
                .with("von_mises", vonMises())
                .with("stress", stress());
        return isDynamic ? vtu.with("velocity", velocity()) : vtu;
    }

    @Override
    public String toString() {
        return "deformation at step " + step() + " and time " + time();
    }
}
