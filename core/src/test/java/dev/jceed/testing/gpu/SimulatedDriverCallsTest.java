package dev.jceed.testing.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.jceed.device.DeviceException;
import dev.jceed.internal.driver.Driver;
import dev.jceed.internal.driver.LaunchShape;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import dev.jceed.testing.SimulatedRuntime;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;

/** What a driver promises beyond passing its calls on. */
@OneTier
class SimulatedDriverCallsTest {
    /** On a device that is not current, a call is: query the current device, select ours, the call itself, restore. */
    private static final int NATIVE_CALLS = 4;

    private static final String EMPTY = "extern \"C\" __global__ void run() {}";
    private static final LaunchShape ONE_THREAD = LaunchShape.linear(1, 1, 0);

    @BackendTest
    void theCallsOfAnApplyAllocateNothingOnTheHeap(Platform platform, SimulatedRuntime runtime) {
        runtime.play(runtime.card(), 2);
        try (var _ = platform.vendor().open(0);
                var device = new OpenDevice(platform, 1)) {
            runtime.makeCurrent(0);
            Driver driver = device.driver;
            MemorySegment kernel = device.kernel(EMPTY);
            MemorySegment other = device.newStream();
            MemorySegment event = device.newEvent();
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

            // The JVM links in the first rounds. All of them together are too few for escape analysis to hide anything.
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 8; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int call = 0; call < 50; call++) {
                    driver.launch(kernel, ONE_THREAD, device.stream, MemorySegment.NULL);
                    driver.recordEvent(event, device.stream);
                    driver.orderAfter(other, event);
                    driver.awaitEvent(event);
                    driver.awaitStream(other);
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(runtime.ledger().launches()).isEqualTo(400);
            assertThat(least).isZero();
        }
    }

    @BackendTest
    void aWaitOrAReleaseTakesEffectWhicheverOfItsNativeCallsFails(Platform platform, SimulatedRuntime runtime) {
        runtime.play(runtime.card(), 2);
        try (var _ = platform.vendor().open(0);
                var device = new OpenDevice(platform, 1)) {
            MemorySegment kernel = device.kernel(EMPTY);
            for (int nth = 1; nth <= NATIVE_CALLS; nth++) {
                long address = device.driver.allocate(8);
                device.launch(kernel, ONE_THREAD);

                assertFailsAt(nth, runtime, device::finish);
                assertThat(runtime.ledger().queued()).isZero();
                assertFailsAt(nth, runtime, () -> device.driver.free(address));
                assertThat(runtime.ledger().buffers()).isZero();
            }
        }
    }

    private static void assertFailsAt(int nth, SimulatedRuntime runtime, Runnable call) {
        runtime.makeCurrent(0);
        runtime.failCall(nth);
        assertThatThrownBy(call::run)
                .isInstanceOf(DeviceException.class)
                .hasMessageContaining(runtime.disarm().orElseThrow());
    }

    @BackendTest
    void runningOutOfMemorySaysHowMuchWasAskedAndHowMuchIsFree(Platform platform, SimulatedRuntime runtime) {
        try (Driver driver = platform.vendor().open(0)) {
            runtime.limitFreeMemory(800);
            assertThatThrownBy(() -> driver.allocate(12_345))
                    .isInstanceOf(DeviceException.class)
                    .hasMessageContainingAll("12345 bytes", "where 800 of ")
                    .hasMessageFindingMatch("cuMemAlloc_v2 .*OUT_OF_MEMORY|hipMalloc .*OutOfMemory");
        }
    }

    @BackendTest
    void noSegmentReachesBeyondWhatWasAllocated(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            assertThat(device.pinned(1, 2, 3).byteSize()).isEqualTo(24);
            assertThat(new MemorySegment[] {device.stream, device.newEvent(), device.kernel(EMPTY)})
                    .allMatch(handle -> handle.byteSize() == 0);
        }
    }

    @BackendTest
    void aDriverClosesOnceAndThenRefusesCalls(Platform platform, SimulatedRuntime runtime) {
        Driver driver = platform.vendor().open(0);
        driver.close();
        driver.close();

        assertThat(runtime.ledger().contexts()).isZero();
        assertThatThrownBy(driver::createStream).isInstanceOf(IllegalStateException.class);
    }
}
