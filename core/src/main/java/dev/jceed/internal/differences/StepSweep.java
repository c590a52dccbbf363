package dev.jceed.internal.differences;

import dev.jceed.internal.differences.SlopeHistory.Slopes;
import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares J(u) s with (F(u + s) - F(u - s)) / 2 along one random direction, for steps s from the size of u down to
 * rounding. No single step suits physics of every scale, so {@link SlopeHistory} judges each entry by all of them.
 */
public final class StepSweep {
    /** The ratio of two steps. It is no round number, so that periodic physics cannot look the same at several. */
    private static final double RATIO = 7.3;

    private static final int MAX_STEPS = 48;

    /** An entry moves by at least this share of itself, so that rounding does not swallow its step. */
    private static final double LEAST_SHARE = 1e-14;

    /** From a point that is zero, a step under this may fall within a tolerance of the physics. */
    private static final double MINUTE = 1e-12;

    /** An error under this share of the largest entry of J s is rounding. */
    private static final double NEGLIGIBLE = 1e-9;

    private final UnaryOperator<double[]> function;
    private final BinaryOperator<double[]> jacobian;
    private final double[] point;
    private final double[] value;
    private final @Nullable SlopeHistory[] open;

    /**
     * Runs the sweep.
     *
     * @param function gives NaN where it fails
     * @param jacobian takes a point and a direction, and gives NaN where it fails
     * @param value the function's value at the point
     */
    public StepSweep(
            UnaryOperator<double[]> function,
            BinaryOperator<double[]> jacobian,
            double[] point,
            double[] value,
            long seed) {
        this.function = function;
        this.jacobian = jacobian;
        this.point = point;
        this.value = value;
        open = new SlopeHistory[value.length];
        Arrays.setAll(open, _ -> new SlopeHistory());
        double[] direction = new SplittableRandom(seed)
                .doubles(point.length, -0.5, 0.5)
                .map(x -> x + Math.copySign(0.5, x))
                .toArray();
        double[] sizes = Arrays.stream(point).map(Math::abs).filter(x -> x > 0).toArray();
        double h = Math.max(Arrays.stream(sizes).max().orElse(1), 1e-6);
        double last = LEAST_SHARE * Arrays.stream(sizes).min().orElse(0);
        boolean undecided = true;
        for (int step = 0; step < MAX_STEPS && h > last && undecided; step++, h /= RATIO) {
            undecided = compare(direction, h, sizes.length == 0 && h < MINUTE);
        }
    }

    /** If the Jacobian has an entry of the output wrong, the slopes that show it, for a step of about 1 in every input. */
    public Optional<Slopes> mismatch(int entry) {
        return Optional.ofNullable(open[entry]).flatMap(SlopeHistory::evidence);
    }

    /** Takes one step, and returns whether an entry is still in doubt. */
    private boolean compare(double[] direction, double h, boolean minute) {
        double[] ahead = new double[point.length];
        double[] step = new double[point.length];
        double[] behind = new double[point.length];
        for (int i = 0; i < point.length; i++) {
            ahead[i] = point[i] + direction[i] * Math.max(h, LEAST_SHARE * Math.abs(point[i]));
            step[i] = ahead[i] - point[i];
            behind[i] = point[i] - step[i];
        }
        double[] forward = function.apply(ahead);
        double[] backward = function.apply(behind);
        double[] here = jacobian.apply(point, step);
        double[] there = jacobian.apply(ahead, step);
        double floor = NEGLIGIBLE
                * Arrays.stream(here)
                        .map(Math::abs)
                        .filter(Double::isFinite)
                        .max()
                        .orElse(0);
        for (int i = 0; i < open.length; i++) {
            SlopeHistory history = open[i];
            double noise = floor + 8 * Math.ulp(Math.abs(forward[i]) + Math.abs(backward[i]));
            Slopes slopes = new Slopes(
                    here[i] / h, there[i] / h, (forward[i] - value[i]) / h, (value[i] - backward[i]) / h, noise / h);
            if (history != null && history.clears(slopes, minute)) {
                open[i] = null;
            }
        }
        return IntStream.range(0, open.length).anyMatch(i -> open[i] != null);
    }
}
