package dev.jceed.testing.gpu;

import static dev.jceed.testing.gpu.OpenDevice.random;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.driver.LaunchShape;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.Card;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import dev.jceed.testing.SimulatedRuntime;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The mistakes in a kernel or a launch that the simulated runtime catches. */
@OneTier
class SimulatedKernelTest {
    private static final LaunchShape ONE_THREAD = LaunchShape.linear(1, 1, 0);

    @BackendTest
    void newMemoryIsNaN(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            assertThat(Arrays.stream(device.read(device.allocate(1000), 1000))).allMatch(value -> value.isNaN());
        }
    }

    @BackendTest
    void eachBlockFindsSharedMemoryFullOfNaN(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            var kernel = device.kernel("""
                    extern "C" __global__ void run(double* out) {
                      __shared__ double fixed[2];
                      extern __shared__ double dynamic[];
                      out[2 * blockIdx.x] = fixed[1];
                      out[2 * blockIdx.x + 1] = dynamic[1];
                      fixed[1] = dynamic[1] = 1;
                    }
                    """);
            long out = device.buffer(random(6, 1));

            device.launch(kernel, LaunchShape.linear(3, 1, 16), out);

            assertThat(Arrays.stream(device.read(out, 6))).allMatch(value -> value.isNaN());
        }
    }

    @BackendTest
    void anAccessJustOutsideAnAllocationFaults(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            var kernel = device.kernel("""
                    extern "C" __global__ void run(double* y, int to, int from) { y[to] = y[from]; }
                    """);
            long y = device.buffer(random(5, 2));

            device.launch(kernel, ONE_THREAD, y, 0, 5);
            assertFaults(device, runtime, "out of bounds");
            device.launch(kernel, ONE_THREAD, y, 5, 0);
            assertFaults(device, runtime, "out of bounds");
            device.launch(kernel, ONE_THREAD, y, -1, 0);
            assertFaults(device, runtime, "just outside");
        }
    }

    @BackendTest
    void anAccessBeyondDynamicSharedMemoryFaults(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            var kernel = device.kernel("""
                    extern "C" __global__ void run() {
                      extern __shared__ double line[];
                      line[threadIdx.x] = 1;
                    }
                    """);

            device.launch(kernel, LaunchShape.linear(1, 9, 8 * 8));

            assertFaults(device, runtime, "thread (8, 0, 0) went out of bounds");
        }
    }

    @BackendTest
    void aKernelThatOverflowsItsStackFaults(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            var kernel = device.kernel("""
                    __device__ __noinline__ double deep(int n) { return n == 0 ? 1 : sqrt(deep(n - 1)); }
                    extern "C" __global__ void run(double* y, int n) { *y = deep(n); }
                    """);

            device.launch(kernel, ONE_THREAD, device.allocate(1), 1 << 20);

            assertFaults(device, runtime, "out of bounds");
        }
    }

    @BackendTest
    void aKernelFollowsAPointerThatItReadsFromMemory(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            var kernel = device.kernel("""
                    extern "C" __global__ void run(double* y, double** x) { *y = **x; }
                    """);
            long y = device.allocate(1);

            device.launch(kernel, ONE_THREAD, y, device.buffer(Double.longBitsToDouble(device.buffer(2.5))));

            assertThat(device.read(y, 1)).containsExactly(2.5);
        }
    }

    @BackendTest
    void aBarrierThatSomeThreadsMissFaults(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            var kernel = device.kernel("""
                    extern "C" __global__ void run(int leave) {
                      __syncthreads();
                      if (threadIdx.x == 3 && leave) return;
                      if (threadIdx.x == 3) __syncthreads(); else __syncthreads();
                    }
                    """);

            for (int leave : List.of(0, 1)) {
                device.launch(kernel, LaunchShape.linear(2, 8, 0), leave);
                assertFaults(device, runtime, "barrier");
            }
        }
    }

    @BackendTest
    void aMissingBarrierShowsAsNaN(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            var kernel = device.kernel("""
                    extern "C" __global__ void run(double* y) {
                      __shared__ double line[32];
                      line[threadIdx.x] = y[threadIdx.x];
                      y[threadIdx.x] = line[threadIdx.x / 2];
                    }
                    """);
            long y = device.buffer(random(32, 3));

            device.launch(kernel, LaunchShape.linear(1, 32, 0), y);

            assertThat(Arrays.stream(device.read(y, 32))).anyMatch(value -> value.isNaN());
        }
    }

    @BackendTest
    void theSeedDecidesTheOrderOfBlocksAndThreads(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            var kernel = device.kernel("""
                    extern "C" __global__ void run(double* turns, double* clock) {
                      turns[blockIdx.x * blockDim.x + threadIdx.x] = atomicAdd(clock, 1.0);
                    }
                    """);
            long turns = device.allocate(30 * 16);
            List<double[]> orders = IntStream.of(7, 8, 7)
                    .mapToObj(seed -> {
                        runtime.seed(seed);
                        device.launch(kernel, LaunchShape.linear(30, 16, 0), turns, device.buffer(0));
                        return device.read(turns, 30 * 16);
                    })
                    .toList();

            assertThat(orders.get(0)).isEqualTo(orders.get(2));
            assertThat(ranks(orders.get(0), 16, 30)).as("blocks").isNotEqualTo(ranks(orders.get(1), 16, 30));
            assertThat(ranks(orders.get(0), 1, 16)).as("threads").isNotEqualTo(ranks(orders.get(1), 1, 16));
        }
    }

    @BackendTest
    void aLaunchBeyondTheCardsLimitsIsRefused(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            var free = device.kernel("extern \"C\" __global__ void run() { __syncthreads(); }");
            var bounded = device.kernel("extern \"C\" __global__ void JCEED_BOUNDS(2 * 32, 1) run() {}");
            int sharedByDefault = runtime.card() == Card.H100 ? 48 << 10 : 64 << 10;

            for (LaunchShape shape : List.of(
                    LaunchShape.linear(0, 1, 0),
                    LaunchShape.linear(1, 0, 0),
                    LaunchShape.linear(1, 1025, 0),
                    new LaunchShape(1, 1, 1, 32, 33, 1, 0),
                    new LaunchShape(1, 65536, 1, 1, 1, 1, 0),
                    LaunchShape.linear(1, 1, sharedByDefault + 8))) {
                assertThatThrownBy(() -> device.launch(free, shape), "%s", shape)
                        .hasMessageContaining("LaunchKernel");
            }
            assertThatThrownBy(() -> device.launch(bounded, LaunchShape.linear(1, 65, 0)))
                    .hasMessageContaining("LaunchKernel");
            device.launch(bounded, LaunchShape.linear(1, 64, sharedByDefault));
            device.finish();

            assertThat(runtime.ledger().launches()).isEqualTo(1);
        }
    }

    /** Where in their order came so many blocks or threads, which take {@code step} turns each. */
    private static int[] ranks(double[] turns, int step, int count) {
        return IntStream.range(0, count)
                .map(i -> (int) turns[i * step] / step % count)
                .toArray();
    }

    /** The wait for the queued work fails, with one violation. The device then works again. */
    static void assertFaults(OpenDevice device, SimulatedRuntime runtime, String cause) {
        assertThatThrownBy(device::finish).isInstanceOf(DeviceException.class);
        assertThat(runtime.takeViolations()).singleElement().asString().contains(cause);
        runtime.recover();
    }
}
