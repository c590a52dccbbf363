package dev.jceed.internal.fem.points;

/**
 * The energy of material points after a step. Gravity's work counts as potential energy, and fixed sides do none, so only
 * smoothing and the errors of the steps change the total.
 *
 * @param kinetic the kinetic energy
 * @param gain how far the sum of kinetic, strain and potential energy is above its first value
 * @param stepError what the last step added to that sum, before any smoothing
 * @param drift the sum of such errors over about the last thousand steps
 * @param damped the energy that smoothing has removed
 * @param scale the reference energy, against which errors are measured: the largest sum of kinetic and damped energy so far
 */
public record PointEnergyLedger(
        double kinetic, double gain, double stepError, double drift, double damped, double scale) {
    /** A gain under this share of the scale is rounding. */
    private static final double ROUNDING = 1e-9;

    /** The share of the drift that each step keeps. */
    private static final double MEMORY = 0.999;

    /** The ledger before the first step. */
    public static PointEnergyLedger first(double kinetic, double leastScale) {
        return new PointEnergyLedger(kinetic, 0, 0, 0, 0, Math.max(kinetic, leastScale));
    }

    /** After a step that gives this kinetic energy, and raises the strain and potential energy by so much. */
    public PointEnergyLedger stepped(double newKinetic, double rise) {
        double error = newKinetic - kinetic + rise;
        return new PointEnergyLedger(
                newKinetic, gain + error, error, MEMORY * drift + error, damped, Math.max(scale, newKinetic + damped));
    }

    /** After smoothing that leaves this kinetic energy. */
    public PointEnergyLedger smoothed(double newKinetic) {
        double loss = kinetic - newKinetic;
        return new PointEnergyLedger(newKinetic, gain - loss, stepError, drift, damped + loss, scale);
    }

    /** The size of an energy as a share of the scale. */
    public double relative(double energy) {
        return energy == 0 ? 0 : Math.abs(energy) / scale;
    }

    /** The spurious gain in total energy, or 0 if there is none. */
    public double excess() {
        return Math.max(0, gain - ROUNDING * scale);
    }

    /**
     * The share s of smoothing that removes the excess, or 1 if none does. It removes at least (2 s - s^2) noise.
     *
     * @param noise the kinetic energy of the points less that of the grid's velocity
     */
    public double smoothingForExcess(double noise) {
        return excess() == 0 ? 0 : noise > excess() ? 1 - Math.sqrt(1 - excess() / noise) : 1;
    }
}
