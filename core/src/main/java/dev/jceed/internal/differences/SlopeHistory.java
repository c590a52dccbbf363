package dev.jceed.internal.differences;

import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Judges one entry of a Jacobian's product by differences at ever shorter steps.
 *
 * <p>The error of truncation falls with the step, and that of rounding rises. An error that stays the same for three steps
 * in a row is neither, so it is evidence against the Jacobian. A kink at the point, or a feature that is finer than those
 * steps, explains it away.
 */
public final class SlopeHistory {
    /** A Jacobian that is this close to the differences at any step is right. */
    private static final double TOLERANCE = 1e-5;

    /** The share by which a quantity may change from step to step, and still count as the same. */
    private static final double STEADY = 0.05;

    /** For so many steps, shorter ones may yet stop short of a kink. Later it counts as lying at the point. */
    private static final int KINK_STEPS = 11;

    /**
     * The slopes for one step.
     *
     * @param jacobianAhead the Jacobian's at the end of the step
     * @param noise a bound on the rounding of the differences
     */
    public record Slopes(double jacobian, double jacobianAhead, double forward, double backward, double noise) {
        public double central() {
            return (forward + backward) / 2;
        }

        double error() {
            return central() - jacobian;
        }

        double relativeError() {
            return Math.abs(error()) / Math.max(Math.abs(central()), Math.abs(jacobian));
        }

        double kink() {
            return forward - backward;
        }

        /** Whether the Jacobian has the same error at the end of the step. */
        boolean persists() {
            return Math.abs(jacobianAhead - jacobian) <= STEADY * Math.abs(error());
        }
    }

    private @Nullable Slopes previous;
    private @Nullable Slopes beforePrevious;
    private @Nullable Slopes evidence;
    private boolean persistent;
    private double bestError = 1;
    private int steps;

    /** The jump between the forward and backward slopes when that was last steady, or 0. */
    private double kink;

    Optional<Slopes> evidence() {
        return Optional.ofNullable(evidence);
    }

    /**
     * Takes the next shorter step, and returns whether the entry is now known to be right, or to have no derivative.
     *
     * @param minute whether the step is so short that a tolerance in the physics may hide it
     */
    boolean clears(Slopes now, boolean minute) {
        Slopes first = beforePrevious;
        Slopes second = previous;
        beforePrevious = previous;
        previous = now;
        steps++;
        if (first != null
                && second != null
                && isSteady(Slopes::kink, first, second, now)
                && Math.abs(now.kink()) > 1e-6 * Math.abs(now.error())) {
            kink = Math.abs(now.kink());
            evidence = null;
        }
        if (kink > 0 && evidence == null && steps > KINK_STEPS) {
            return true;
        }
        if (evidence != null) {
            // Physics that ignores tiny changes agrees all at once. A smooth feature agrees by degrees.
            double share = Math.abs(now.error() / evidence.error());
            // Next to a cusp the Jacobian is far steeper than the differences, and any approach to it will do.
            boolean cusp = Math.abs(evidence.central()) < STEADY * Math.abs(evidence.jacobian);
            return !persistent && share < (cusp ? 0.9 : 0.01) && !(minute && share < 1e-7);
        }
        if (Math.abs(now.error()) <= TOLERANCE * Math.abs(now.jacobian) && Double.isFinite(now.jacobian)) {
            return true;
        }
        if (first != null && second != null && (kink == 0 || Math.abs(first.kink()) + now.noise < STEADY * kink)) {
            weigh(first, second, now);
        }
        bestError = now.relativeError() < bestError ? now.relativeError() : bestError;
        return false;
    }

    private void weigh(Slopes first, Slopes second, Slopes third) {
        if (!Double.isFinite(third.jacobian)) {
            persistent = true;
            evidence = isSteady(Slopes::central, first, second, third) || isFlat(first, third) ? third : null;
            return;
        }
        boolean persists = first.persists() && second.persists() && third.persists();
        // Steps that are lost to rounding inside the physics give a steady error too, but longer ones do better.
        boolean lostToRounding = bestError <= Math.min(1e-3, 0.01 * third.relativeError())
                || (isFlat(second, third) && !(steps == 3 && persists));
        if (isSteady(Slopes::error, first, second, third) && !lostToRounding) {
            evidence = third;
            persistent = persists;
        }
    }

    private static boolean isFlat(Slopes a, Slopes b) {
        return a.forward == 0 && a.backward == 0 && b.forward == 0 && b.backward == 0;
    }

    private static boolean isSteady(ToDoubleFunction<Slopes> quantity, Slopes first, Slopes second, Slopes third) {
        double last = quantity.applyAsDouble(third);
        double margin = STEADY * Math.abs(last);
        return margin > third.noise
                && Math.abs(quantity.applyAsDouble(first) - last) <= margin
                && Math.abs(quantity.applyAsDouble(second) - last) <= margin;
    }
}
