package dev.jceed.internal.fem.plot;

import dev.jceed.internal.fem.ranks.Collectives;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;

/** The values that an axis or a colour bar spans. */
record Range(double low, double high) {
    static final Range EMPTY = new Range(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);

    /** Smaller differences are a solver's tolerance, and would be drawn as noise. */
    private static final double RESOLUTION = 1e-7;

    private static final double LARGEST = 1e300;

    static Range of(DoubleStream values) {
        return values.boxed().reduce(EMPTY, Range::with, Range::with);
    }

    /** Takes in a value, unless that is not finite. */
    Range with(double value) {
        return Double.isFinite(value) && (value < low || value > high) ? with(new Range(value, value)) : this;
    }

    Range with(Range other) {
        return new Range(Math.min(low, other.low), Math.max(high, other.high));
    }

    /** The range over all ranks. */
    Range over(Collectives ranks) {
        return new Range(ranks.min(low), ranks.max(high));
    }

    double length() {
        return high - low;
    }

    double middle() {
        return low / 2 + high / 2;
    }

    double magnitude() {
        return Math.max(Math.abs(low), Math.abs(high));
    }

    boolean isFlat() {
        return !(length() > RESOLUTION * magnitude() + 1 / LARGEST);
    }

    /** A range of positive, finite length, widened at each end by this fraction of it. */
    Range drawable(double margin) {
        if (low > high) {
            return new Range(0, 1);
        }
        Range held = new Range(Math.clamp(low, -LARGEST, LARGEST), Math.clamp(high, -LARGEST, LARGEST));
        if (held.isFlat()) {
            return held.around(held.magnitude() * RESOLUTION > 1 / LARGEST ? held.magnitude() : 2);
        }
        return new Range(held.low - margin * held.length(), held.high + margin * held.length());
    }

    /** The same middle with another length. */
    Range around(double length) {
        return new Range(middle() - length / 2, middle() + length / 2);
    }

    double fraction(double value) {
        return (value - low) / length();
    }

    /** At most so many multiples of 1, 2 or 5 times a power of ten. */
    List<BigDecimal> ticks(int most) {
        double least = length() / (most - 1);
        int power = (int) Math.floor(Math.log10(least));
        double leading = least / Math.pow(10, power);
        BigDecimal step = BigDecimal.valueOf(leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10, -power);
        // An end that misses a tick by rounding still gets it.
        double slack = 1e-9 * length();
        List<BigDecimal> ticks = new ArrayList<>();
        for (BigDecimal tick = step.multiply(BigDecimal.valueOf(low - slack).divide(step, 0, RoundingMode.CEILING));
                tick.doubleValue() <= high + slack && ticks.size() < most;
                tick = tick.add(step)) {
            ticks.add(tick);
        }
        return ticks;
    }

    /** Every digit of a tick, with an exponent if the range is far from 1. */
    String label(BigDecimal tick) {
        BigDecimal exact = tick.stripTrailingZeros();
        if (exact.signum() == 0 || (magnitude() >= 1e-3 && magnitude() < 1e6)) {
            return exact.toPlainString();
        }
        int exponent = exact.precision() - exact.scale() - 1;
        return exact.scaleByPowerOfTen(-exponent).toPlainString() + "e" + exponent;
    }

    /** Its ends, to five digits of the larger. */
    @Override
    public String toString() {
        if (low > high) {
            return "no finite value";
        }
        BigDecimal larger = BigDecimal.valueOf(magnitude());
        int scale = 5 - larger.precision() + larger.scale();
        return label(BigDecimal.valueOf(low).setScale(scale, RoundingMode.HALF_EVEN)) + " to "
                + label(BigDecimal.valueOf(high).setScale(scale, RoundingMode.HALF_EVEN));
    }
}
