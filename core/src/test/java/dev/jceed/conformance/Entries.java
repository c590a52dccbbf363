package dev.jceed.conformance;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.device.Device;
import dev.jceed.device.DeviceBuffer;
import dev.jceed.testing.Platform;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;

/** The entries of vectors, as arrays and as memory to lend. */
final class Entries {
    private Entries() {}

    /** From 0.5 to 1.5. Sums of them never cancel, so each entry of a result can be held to a relative tolerance. */
    static double[] random(Random random, int length) {
        return random.doubles(length, 0.5, 1.5).toArray();
    }

    static double[] filled(int length, double value) {
        double[] values = new double[length];
        Arrays.fill(values, value);
        return values;
    }

    /** A copy of the values in memory that the platform can borrow. */
    static MemorySegment lend(Platform platform, Arena arena, double[] values) {
        return platform.lendable(arena, values.length).copyFrom(MemorySegment.ofArray(values));
    }

    static double[] valuesIn(MemorySegment memory) {
        return memory.toArray(JAVA_DOUBLE);
    }

    static double[] valuesOf(DeviceBuffer buffer) {
        double[] values = new double[Math.toIntExact(buffer.bytes() / Double.BYTES)];
        buffer.copyTo(MemorySegment.ofArray(values));
        return values;
    }

    static DeviceBuffer buffer(Device device, Arena arena, double[] values) {
        DeviceBuffer buffer = device.allocate((long) values.length * Double.BYTES, arena);
        buffer.copyFrom(MemorySegment.ofArray(values));
        return buffer;
    }

    /** Allows for another order of summation, and no more. */
    static void assertClose(double[] actual, double[] expected) {
        assertThat(actual).hasSameSizeAs(expected);
        for (int i = 0; i < expected.length; i++) {
            if (!(Math.abs(actual[i] - expected[i]) <= 1e-12 * Math.abs(expected[i]))) {
                throw new AssertionError("Entry " + i + " is " + actual[i] + ", but should be " + expected[i]);
            }
        }
    }
}
