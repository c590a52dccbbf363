package dev.jceed.internal.fem.stepping;

import java.util.Locale;
import java.util.Optional;

/**
 * The balance of energy and work in a dynamic run. An immutable value.
 *
 * <p>In a step, the change of the kinetic and strain energies should equal the work of the loads, the supports and the
 * damping. By the equation of motion, the difference between the two is the sum of the four errors of a {@link Step}. They
 * are judged apart, because each has its own harmless size and its own cure.
 *
 * @param peak the largest energy so far, against which errors are measured
 * @param dissipated the energy that numerical damping and the integrals of the stress have removed so far
 * @param lawError the sum of {@link Step#lawError} so far
 */
public record EnergyBalance(double peak, double dissipated, double lawError) {
    /**
     * The spurious energy that one step has created, by its source.
     *
     * @param energy the sum of the sizes of the kinetic and strain energies, at the end of the step where it is larger
     * @param rounding an energy so small that rounding in the displacement can make it
     * @param stressError the accurate work of the stress, less the work that the scheme gave it
     * @param lawError the change of the strain energy, less the accurate work of the stress
     * @param solverError the work of the forces that the solver left unbalanced
     * @param inertiaError the change of the kinetic energy, less the work that accelerated the body
     */
    public record Step(
            double energy,
            double rounding,
            double stressError,
            double lawError,
            double solverError,
            double inertiaError) {}

    public static final EnergyBalance START = new EnergyBalance(0, 0, 0);

    /** The integral of the stress errs both ways where a law has a kink, so a step may give back what earlier ones lost. */
    private static final double STRESS_LIMIT = 1e-5;

    private static final double STRESS_GAIN_LIMIT = 1e-7;
    private static final double SOLVER_LIMIT = 1e-4;

    /** The strain energy of a law with a kink is itself a quadrature, with an error of up to about 1e-3. */
    private static final double LAW_LIMIT = 1e-2;

    /** The balance with one more step in it. */
    public EnergyBalance after(Step step) {
        return new EnergyBalance(
                Math.max(peak, step.energy),
                dissipated - step.inertiaError - step.stressError,
                lawError + step.lawError);
    }

    /** Whether the step adds more than numerical damping has removed before, by over this share of the peak energy. */
    public boolean overshoots(Step step, double limit) {
        return step.inertiaError > 0 && exceeds(step.inertiaError - dissipated, limit, step);
    }

    /**
     * Says how the step breaks the balance, if it does.
     *
     * @param tolerance the solver's relative tolerance
     * @param overshootLimit as for {@link #overshoots}
     */
    public Optional<String> breach(Step step, double tolerance, double overshootLimit) {
        if (exceeds(Math.abs(step.stressError), STRESS_LIMIT, step)
                || exceeds(step.stressError - Math.max(dissipated, 0), STRESS_GAIN_LIMIT, step)) {
            return words(step.stressError, step, "the stress changes too abruptly within the step. Take shorter steps");
        }
        if (overshoots(step, overshootLimit)) {
            return words(
                    step.inertiaError - dissipated,
                    step,
                    "the numerical damping adds energy. Take shorter steps, or a spectral radius of 1");
        }
        if (exceeds(Math.abs(step.solverError), SOLVER_LIMIT + Math.sqrt(tolerance), step)) {
            return words(step.solverError, step, "the solver leaves forces unbalanced. Lower the tolerance");
        }
        if (exceeds(Math.abs(lawError + step.lawError), LAW_LIMIT, step)) {
            return words(
                    lawError + step.lawError,
                    step,
                    "the work of the material's stress depends on the path. Give it a law that is the derivative of an energy");
        }
        return Optional.empty();
    }

    private boolean exceeds(double error, double limit, Step step) {
        return error > limit * Math.max(peak, step.energy) + step.rounding;
    }

    private Optional<String> words(double error, Step step, String cause) {
        return Optional.of(String.format(
                Locale.ROOT,
                "energy and work are out of balance by %.2g of the largest energy, because %s",
                Math.abs(error) / Math.max(peak, step.energy),
                cause));
    }

    /** The three numbers, for a checkpoint. */
    public double[] toArray() {
        return new double[] {peak, dissipated, lawError};
    }

    /** The inverse of {@link #toArray}. */
    public static EnergyBalance of(double[] values) {
        return new EnergyBalance(values[0], values[1], values[2]);
    }
}
