package dev.jceed.testing.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jceed.internal.driver.Driver;
import dev.jceed.internal.driver.LaunchShape;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import dev.jceed.testing.SimulatedRuntime;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The simulated runtime holds a capture and a graph to the vendors' rules. */
@OneTier
class SimulatedGraphTest {
    private static final LaunchShape ONE_THREAD = LaunchShape.linear(1, 1, 0);

    /** Ends the capture of the device's stream. The caller destroys the result. */
    private static MemorySegment executableOf(OpenDevice device) {
        MemorySegment graph = device.driver.endCapture(device.stream);
        MemorySegment executable = device.driver.instantiate(graph);
        device.driver.destroyGraph(graph);
        return executable;
    }

    @BackendTest
    void aCaptureRunsNothingAndEachLaunchOfItsGraphRunsItOnce(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            MemorySegment scale = device.kernel(Kernels.SCALE);
            long x = device.buffer(1.5);
            device.driver.beginCapture(device.stream);
            device.launch(scale, ONE_THREAD, x, 2.0, x);
            device.launch(scale, ONE_THREAD, x, -3.0, x);
            MemorySegment executable = executableOf(device);
            assertThat(device.read(x, 1)).containsExactly(1.5);

            device.driver.launchGraph(executable, device.stream);
            device.driver.launchGraph(executable, device.stream);

            assertThat(device.read(x, 1)).containsExactly(54);
            assertThat(runtime.ledger().graphs()).isOne();
            device.driver.destroyExecutable(executable);
        }
    }

    @BackendTest
    void branchesThatNoEventOrdersRunInTheOppositeOrder(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            Driver driver = device.driver;
            MemorySegment scale = device.kernel(Kernels.SCALE);
            MemorySegment side = device.newStream();
            MemorySegment event = device.newEvent();
            long x = device.buffer(1.5);
            long y = device.buffer(0);
            driver.beginCapture(device.stream);
            driver.recordEvent(event, device.stream);
            driver.orderAfter(side, event);
            device.launch(scale, ONE_THREAD, x, 2.0, x);
            device.launchOn(side, scale, ONE_THREAD, y, 5.0, x);
            driver.recordEvent(event, side);
            driver.orderAfter(device.stream, event);
            MemorySegment executable = executableOf(device);

            driver.launchGraph(executable, device.stream);

            assertThat(device.read(y, 1)).containsExactly(7.5);
            assertThat(runtime.ledger().launches()).isEqualTo(2);
            driver.destroyExecutable(executable);
        }
    }

    @BackendTest
    void aCaptureWithAStreamThatHasNotJoinedEndsWithNoGraph(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            MemorySegment scale = device.kernel(Kernels.SCALE);
            MemorySegment side = device.newStream();
            MemorySegment event = device.newEvent();
            long x = device.buffer(1.5);
            device.driver.beginCapture(device.stream);
            device.driver.recordEvent(event, device.stream);
            device.driver.orderAfter(side, event);
            device.launchOn(side, scale, ONE_THREAD, x, 2.0, x);

            assertThatThrownBy(() -> device.driver.endCapture(device.stream))
                    .hasMessageFindingMatch("UNJOINED|Unjoined");
            assertThat(runtime.ledger().graphs()).isZero();
        }
    }

    @BackendTest
    void aWaitOrADependencyThatLeavesACaptureSpoilsIt(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            Driver driver = device.driver;
            MemorySegment inside = device.newEvent();
            MemorySegment outside = device.newEvent();
            driver.recordEvent(outside, device.stream);
            for (Runnable mistake : List.<Runnable>of(
                    device::finish, () -> driver.awaitEvent(inside), () -> driver.orderAfter(device.stream, outside))) {
                driver.beginCapture(device.stream);
                driver.recordEvent(inside, device.stream);

                assertThatThrownBy(mistake::run).hasMessageFindingMatch("CAPTURE|Capture");

                assertThat(runtime.takeViolations()).singleElement().asString().contains("capture");
                assertThatThrownBy(() -> driver.endCapture(device.stream))
                        .hasMessageFindingMatch("INVALIDATED|Invalidated");
            }
        }
    }

    @BackendTest
    void aGraphWhoseMemoryWasFreedFaults(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            MemorySegment scale = device.kernel(Kernels.SCALE);
            long x = device.driver.allocate(Double.BYTES);
            device.driver.beginCapture(device.stream);
            device.launch(scale, ONE_THREAD, x, 2.0, x);
            MemorySegment executable = executableOf(device);
            device.driver.free(x);

            device.driver.launchGraph(executable, device.stream);

            SimulatedKernelTest.assertFaults(device, runtime, "freed memory");
            device.driver.destroyExecutable(executable);
        }
    }
}
