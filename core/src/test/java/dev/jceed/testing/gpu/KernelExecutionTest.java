package dev.jceed.testing.gpu;

import static dev.jceed.testing.gpu.OpenDevice.random;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.driver.LaunchShape;
import dev.jceed.internal.driver.UnifiedSupport;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;

/** What holds on every GPU platform, so that a card and its simulation are held to the same answers. */
@OneTier
class KernelExecutionTest {
    @BackendTest
    void argumentsOfEveryKindArriveAsTheyWereAtTheLaunch(Platform platform) {
        try (var device = new OpenDevice(platform)) {
            var kernel = device.kernel("""
                    struct Table { int count; double weights[2]; const double* data; };
                    extern "C" __global__ void run(int i, long long l, float f, double d, Table t, double* out) {
                      const double all[] = {double(i), double(l), f, d, double(t.count), t.weights[1], t.data[2]};
                      out[threadIdx.x] = all[threadIdx.x];
                    }
                    """);
            MemorySegment table = device.arena.allocate(32, 8);
            table.set(JAVA_INT, 0, 11);
            table.set(JAVA_DOUBLE, 16, -0.375);
            table.set(JAVA_LONG, 24, device.buffer(1, 2, 3.25));
            long out = device.allocate(7);

            device.launch(kernel, LaunchShape.linear(1, 7, 0), -7, 3L << 40, 1.5f, Math.PI, table, out);
            table.fill((byte) 0);

            assertThat(device.read(out, 7)).containsExactly(-7, 3L << 40, 1.5, Math.PI, 11, -0.375, 3.25);
        }
    }

    @BackendTest
    void everyThreadOfAThreeDimensionalGridRunsOnce(Platform platform) {
        try (var device = new OpenDevice(platform)) {
            var kernel = device.kernel("""
                    extern "C" __global__ void run(double* out) {
                      const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
                      const int i = ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
                      out[i] += i;
                    }
                    """);
            double[] start = random(4 * 3 * 2 * 5 * 7 * 3, 1);
            long out = device.buffer(start);

            device.launch(kernel, new LaunchShape(4, 3, 2, 5, 7, 3, 0), out);

            assertThat(device.read(out, start.length))
                    .containsExactly(IntStream.range(0, start.length)
                            .mapToDouble(i -> start[i] + i)
                            .toArray());
        }
    }

    @BackendTest
    void barriersOrderStaticAndDynamicSharedMemory(Platform platform) {
        try (var device = new OpenDevice(platform)) {
            var kernel = device.kernel("""
                    __constant__ double signs[2] = {1, -1};
                    template <int N> __device__ __forceinline__ double block_sum(double mine) {
                      __shared__ double partial[N];
                      partial[threadIdx.x] = mine;
                      #pragma unroll
                      for (int half = N / 2; half > 0; half /= 2) {
                        __syncthreads();
                        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
                      }
                      __syncthreads();
                      return partial[0];
                    }
                    extern "C" __global__ void JCEED_BOUNDS(256, 2) run(double* __restrict__ y, const double* __restrict__ x) {
                      extern __shared__ double line[];
                      const int i = blockIdx.x * 256 + threadIdx.x;
                      jceed_prefetch(x + i);
                      line[threadIdx.x] = sqrt(jceed_load_once(x + i));
                      __syncthreads();
                      const double mirrored = line[255 - threadIdx.x];
                      y[i] = signs[i % 2] * mirrored / block_sum<256>(mirrored);
                    }
                    """);
            double[] x = random(3 * 256, 2);
            double[] expected = new double[x.length];
            for (int i = 0; i < x.length; i++) {
                int first = i / 256 * 256;
                double sum =
                        Arrays.stream(x, first, first + 256).map(Math::sqrt).sum();
                expected[i] = (i % 2 == 0 ? 1 : -1) * Math.sqrt(x[first + 255 - i % 256]) / sum;
            }
            long y = device.allocate(x.length);

            device.launch(kernel, LaunchShape.linear(3, 256, 256 * 8), y, device.buffer(x));

            assertThat(device.read(y, x.length)).containsExactly(expected, within(1e-16));
        }
    }

    @BackendTest
    void aFullBlockCanUseAllTheSharedMemoryThatIsReported(Platform platform) {
        try (var device = new OpenDevice(platform)) {
            var kernel = device.kernel("""
                    extern __shared__ double whole[];
                    extern "C" __global__ void run(double* y, const double* x, int count) {
                      for (int i = threadIdx.x; i < count; i += blockDim.x) whole[i] = x[i];
                      __syncthreads();
                      for (int i = threadIdx.x; i < count; i += blockDim.x) y[i] = whole[count - 1 - i];
                    }
                    """);
            int bytes = device.driver.properties().sharedPerBlock();
            double[] x = random(bytes / 8, 3);
            long y = device.allocate(x.length);

            device.driver.allowSharedMemory(kernel, bytes);
            var shape = LaunchShape.linear(1, device.driver.properties().threadsPerBlock(), bytes);
            device.launch(kernel, shape, y, device.buffer(x), x.length);

            assertThat(device.read(y, x.length))
                    .containsExactly(IntStream.range(0, x.length)
                            .mapToDouble(i -> x[x.length - 1 - i])
                            .toArray());
        }
    }

    @BackendTest
    void theDialectsSumIsRightOnDeviceAndOnPinnedMemory(Platform platform) {
        try (var device = new OpenDevice(platform)) {
            var kernel = device.kernel(Kernels.SUM);
            double[] x = random(5 * 96, 4);
            long terms = device.buffer(x);
            long own = device.buffer(1);
            MemorySegment pinned = device.pinned(2);

            device.launch(kernel, LaunchShape.linear(5, 96, 0), own, terms, 1);
            device.launch(kernel, LaunchShape.linear(5, 96, 0), pinned.address(), terms, 0);

            assertThat(device.read(own, 1)[0]).isCloseTo(1 + Arrays.stream(x).sum(), within(1e-10));
            assertThat(pinned.get(JAVA_DOUBLE, 0))
                    .isCloseTo(2 + Arrays.stream(x).sum(), within(1e-10));
        }
    }

    @BackendTest
    void anEventOrdersOneStreamAfterAnother(Platform platform) {
        try (var device = new OpenDevice(platform)) {
            var scale = device.kernel(Kernels.SCALE);
            var other = device.newStream();
            var written = device.newEvent();
            double[] x = random(64, 5);
            long y = device.allocate(64);

            device.launchOn(other, scale, LaunchShape.linear(2, 32, 0), y, 2.0, device.buffer(x));
            device.driver.recordEvent(written, other);
            device.driver.orderAfter(device.stream, written);

            assertThat(device.read(y, 64))
                    .containsExactly(Arrays.stream(x).map(value -> 2 * value).toArray());
        }
    }

    @BackendTest
    void anApuSharesMemoryInBothDirections(Platform platform) {
        try (var device = new OpenDevice(platform);
                Arena arena = Arena.ofConfined()) {
            assumeTrue(device.driver.properties().unified() instanceof UnifiedSupport.Detected, "this is no APU");
            MemorySegment lent = platform.lendable(arena, 3).copyFrom(MemorySegment.ofArray(new double[] {1, -2, 5}));
            long y = device.allocate(3);

            device.launch(device.kernel(Kernels.SCALE), LaunchShape.linear(1, 3, 0), y, 3.0, lent.address());
            device.finish();

            assertThat(MemorySegment.ofAddress(y).reinterpret(24).toArray(JAVA_DOUBLE))
                    .containsExactly(3, -6, 15);
        }
    }

    @BackendTest
    void aCompilerErrorNamesTheCause(Platform platform) {
        try (var device = new OpenDevice(platform)) {
            assertThatThrownBy(() -> device.kernel("extern \"C\" __global__ void run(double* y) { *y = misspelt; }"))
                    .isInstanceOf(DeviceException.class)
                    .hasMessageContaining("misspelt");
        }
    }

    @BackendTest
    void aKernelThatIsNotExternCIsNotFound(Platform platform) {
        try (var device = new OpenDevice(platform)) {
            assertThatThrownBy(() -> device.kernel("__global__ void run(double* y) { *y = 1; }"))
                    .isInstanceOf(DeviceException.class)
                    .hasMessageContaining("ModuleGetFunction");
        }
    }
}
