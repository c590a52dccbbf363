package dev.jceed.testing;

import static dev.jceed.testing.gpu.OpenDevice.random;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.driver.LaunchShape;
import dev.jceed.testing.gpu.OpenDevice;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The emulator runs waves of 64 lanes, and catches the mistakes that the manual says it does. */
@OneTier
@EnabledIfSystemProperty(named = "jceed.test.platform", matches = "emulated-.*")
class EmulatorTest {
    @BackendTest
    void aBallotCountsTheLanesOfAWholeWaveAndOfAPartialOne(Platform platform) {
        try (var device = new OpenDevice(platform)) {
            var kernel = device.kernel("""
                    extern "C" __global__ void run(double* y, const double* x) {
                      y[threadIdx.x] = __popcll(__ballot(x[threadIdx.x] > 1));
                    }
                    """);
            double[] x = random(100, 1);
            long y = device.allocate(100);

            device.launch(kernel, LaunchShape.linear(1, 100, 0), y, device.buffer(x));

            double[] expected = IntStream.range(0, 100)
                    .mapToDouble(i -> Arrays.stream(x, i < 64 ? 0 : 64, i < 64 ? 64 : 100)
                            .filter(value -> value > 1)
                            .count())
                    .toArray();
            assertThat(device.read(y, 100)).isEqualTo(expected);
        }
    }

    @BackendTest
    void aMissingBarrierBetweenWavesGivesNaN(Platform platform) {
        try (var device = new OpenDevice(platform)) {
            var kernel = device.kernel("""
                    extern "C" __global__ void run(double* y, int waits) {
                      extern __shared__ double line[];
                      line[threadIdx.x] = y[threadIdx.x];
                      if (waits) __syncthreads();
                      y[threadIdx.x] = line[127 - threadIdx.x];
                    }
                    """);
            double[] x = random(128, 2);
            long y = device.buffer(x);
            LaunchShape twoWaves = LaunchShape.linear(1, 128, 128 * Double.BYTES);

            device.launch(kernel, twoWaves, y, 1);
            assertThat(device.read(y, 128))
                    .isEqualTo(
                            IntStream.range(0, 128).mapToDouble(i -> x[127 - i]).toArray());
            device.launch(kernel, twoWaves, y, 0);
            assertThat(Arrays.stream(device.read(y, 128)).filter(Double::isNaN)).hasSize(64);
        }
    }

    @BackendTest
    void anAccessPastAnAllocationOrTheLdsFaultsAndSoDoesATrap(Platform platform) {
        try (var device = new OpenDevice(platform)) {
            var kernel = device.kernel("""
                    extern "C" __global__ void run(double* y, int from, int to) {
                      extern __shared__ double line[];
                      if (from < 0) __builtin_trap();
                      line[to] = y[from];
                      __syncthreads();
                      y[0] = line[from];
                    }
                    """);
            long y = device.buffer(random(5, 3));
            LaunchShape shape = LaunchShape.linear(1, 1, 5 * Double.BYTES);

            device.launch(kernel, shape, y, 4, 4);
            device.finish();
            device.launch(kernel, shape, y, 5, 4);
            assertFaults(device, "out of bounds");
            device.launch(kernel, shape, y, 4, 5);
            assertFaults(device, "beyond its LDS");
            device.launch(kernel, shape, y, -1, 4);
            assertFaults(device, "trapped");
        }
    }

    private static void assertFaults(OpenDevice device, String reason) {
        SimulatedRuntime runtime = Machine.current().simulation().orElseThrow();
        assertThatThrownBy(device::finish).isInstanceOf(DeviceException.class);
        assertThat(runtime.takeViolations()).singleElement().asString().contains("kernel run", reason);
        runtime.recover();
    }
}
