package dev.jceed.testing.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.driver.Driver;
import dev.jceed.internal.driver.LaunchShape;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.Card;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import dev.jceed.testing.SimulatedRuntime;

/** The failures that a test can inject. */
@OneTier
class SimulatedFailureTest {
    @BackendTest
    void eachCallOfAnAllocationCanFailAndThenNothingIsLeft(Platform platform, SimulatedRuntime runtime) {
        runtime.play(runtime.card(), 2);
        try (Driver other = platform.vendor().open(0);
                Driver driver = platform.vendor().open(1)) {
            runtime.restartTotals();
            long address = driver.allocate(64);
            long calls = runtime.ledger().calls();
            driver.free(address);
            assertThat(calls).as("query, select, allocate, restore").isEqualTo(4);

            for (long nth = 1; nth <= calls; nth++) {
                runtime.makeCurrent(0);
                runtime.failCall(nth);
                assertThatThrownBy(() -> driver.allocate(64))
                        .isInstanceOf(DeviceException.class)
                        .hasMessageContaining(runtime.disarm().orElseThrow());
                assertThat(runtime.ledger().buffers())
                        .as("after call %d failed", nth)
                        .isZero();
            }
            assertThat(driver.freeMemory()).isEqualTo(other.freeMemory());
        }
    }

    @BackendTest
    void aNamedCallFailsOnceAtItsTurn(Platform platform, SimulatedRuntime runtime) {
        String symbol = runtime.card() == Card.H100 ? "cuMemAlloc_v2" : "hipMalloc";
        try (var device = new OpenDevice(platform)) {
            runtime.failCall(symbol, 2);

            device.allocate(1);
            assertThatThrownBy(() -> device.allocate(1)).hasMessageContaining(symbol);
            device.allocate(1);

            assertThat(runtime.ledger().buffers()).isEqualTo(2);
            assertThat(runtime.disarm()).hasValue(symbol);
        }
    }

    @BackendTest
    void aFaultLosesQueuedWorkAndSticksButReleasesStillTakeEffect(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            long x = device.driver.allocate(8);
            device.launch(device.kernel(Kernels.SCALE), LaunchShape.linear(1, 1, 0), x, 2.0, x);
            runtime.faultAtCall(runtime.card() == Card.H100 ? "cuStreamSynchronize" : "hipStreamSynchronize", 1);

            assertThatThrownBy(device::finish).hasMessageFindingMatch("LAUNCH_FAILED|LaunchFailure");
            assertThatThrownBy(device::newEvent).hasMessageFindingMatch("LAUNCH_FAILED|LaunchFailure");
            assertThatThrownBy(() -> device.driver.free(x)).isInstanceOf(DeviceException.class);

            assertThat(runtime.ledger())
                    .extracting("launches", "queued", "buffers", "events")
                    .containsOnly(0L);
            runtime.recover();
            assertThat(device.read(device.buffer(7), 1)).containsExactly(7);
        }
    }

    @BackendTest
    void memoryRunsOutAtTheLimit(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            device.allocate(50);
            runtime.limitFreeMemory(800);

            device.allocate(60);
            assertThat(device.driver.freeMemory()).isEqualTo(320);
            assertThatThrownBy(() -> device.allocate(41)).hasMessageFindingMatch("OUT_OF_MEMORY|OutOfMemory");
            device.allocate(40);
        }
    }
}
