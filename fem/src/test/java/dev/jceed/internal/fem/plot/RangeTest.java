package dev.jceed.internal.fem.plot;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RangeTest {
    @ParameterizedTest
    @CsvSource({
        "-0.1, 0.3, -0.1 0 0.1 0.2 0.3, -0.1 to 0.3",
        "-1e-23, 1.5625e-7, 0 5e-8 1e-7 1.5e-7, 0 to 1.5625e-7",
        "293.15, 293.2, 293.15 293.16 293.17 293.18 293.19 293.2, 293.15 to 293.2",
        "-123456789, 1e7, -1e8 -5e7 0, -1.2346e8 to 1e7",
        "4, 4, 2 3 4 5 6, 4 to 4"
    })
    void ticksAreRoundAndLabelsExact(double low, double high, String ticks, String text) {
        Range range = new Range(low, high).drawable(0);

        assertThat(range.ticks(7).stream().map(range::label)).containsExactly(ticks.split(" ", -1));
        assertThat(new Range(low, high)).hasToString(text);
    }

    @Test
    void anyValuesGiveAFewShortTicks() {
        double[] special = {0, Double.MIN_VALUE, Double.MAX_VALUE, -Double.MAX_VALUE, Double.NaN, 1, 1 + 2e-7};
        Random random = new Random(4);
        for (int i = 0; i < 3000; i++) {
            Range found = Range.of(DoubleStream.generate(() -> random.nextBoolean()
                            ? special[random.nextInt(special.length)]
                            : Double.longBitsToDouble(random.nextLong()))
                    .limit(2));
            Range range = found.drawable(0.05);
            List<BigDecimal> ticks = range.ticks(8);

            assertThat(ticks).as("%s", found).hasSizeBetween(2, 8).isSorted();
            assertThat(ticks).allMatch(tick -> range.label(tick).length() <= 17);
        }
    }
}
