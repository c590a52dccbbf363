package dev.jceed.testing.gpu;

import static dev.jceed.testing.gpu.OpenDevice.random;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jceed.internal.driver.LaunchShape;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.Ledger;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import dev.jceed.testing.SimulatedRuntime;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;

/** When the simulated runtime runs queued work, and what it writes in its ledger. */
@OneTier
class SimulatedQueueTest {
    private static final LaunchShape ONE_THREAD = LaunchShape.linear(1, 1, 0);

    @BackendTest
    void aWaitRunsOnlyTheWorkThatItDependsOn(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            var scale = device.kernel(Kernels.SCALE);
            var other = device.newStream();
            var first = device.newEvent();
            MemorySegment x = device.pinned(1, 1, 1);

            device.launch(scale, ONE_THREAD, x.address(), 2.0, x.address());
            device.driver.recordEvent(first, device.stream);
            device.launch(scale, ONE_THREAD, x.address() + 8, 3.0, x.address());
            device.launchOn(other, scale, ONE_THREAD, x.address() + 16, 5.0, x.address());
            assertThat(x.toArray(JAVA_DOUBLE)).containsExactly(1, 1, 1);
            assertThat(runtime.ledger().queued()).isEqualTo(3);

            device.driver.awaitEvent(first);
            assertThat(x.toArray(JAVA_DOUBLE)).containsExactly(2, 1, 1);
            device.driver.awaitStream(other);
            assertThat(x.toArray(JAVA_DOUBLE)).containsExactly(2, 1, 10);
            device.finish();
            assertThat(x.toArray(JAVA_DOUBLE)).containsExactly(2, 6, 10);
        }
    }

    @BackendTest
    void anUploadReadsItsSourceOnlyWhenItRuns(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            long y = device.allocate(1);
            MemorySegment source = device.arena.allocateFrom(JAVA_DOUBLE, 1);

            device.driver.upload(y, source, device.stream);
            source.set(JAVA_DOUBLE, 0, 2);

            assertThat(device.read(y, 1)).containsExactly(2);
        }
    }

    @BackendTest
    void aHeldWaitRunsNothingUntilItIsReleased(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            MemorySegment x = device.pinned(3);
            device.launch(device.kernel(Kernels.SCALE), ONE_THREAD, x.address(), 2.0, x.address());

            runtime.holdWaits();
            var wait = CompletableFuture.runAsync(device::finish);
            runtime.awaitHeldThread();
            assertThat(x.toArray(JAVA_DOUBLE)).containsExactly(3);
            runtime.releaseWaits();
            wait.join();

            assertThat(x.toArray(JAVA_DOUBLE)).containsExactly(6);
        }
    }

    @BackendTest
    void theLedgerCountsWhatIsLiveAndWhatWasDone(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            var scale = device.kernel(Kernels.SCALE);
            device.driver.free(device.driver.allocate(1000));
            assertThat(runtime.ledger().peakBytes()).isEqualTo(1000);
            runtime.restartTotals();

            long x = device.buffer(random(10, 1));
            device.pinned(1, 2);
            device.newEvent();
            device.newStream();
            device.launch(scale, ONE_THREAD, x, 2.0, x);
            device.read(x, 3);

            assertThat(runtime.ledger())
                    .usingRecursiveComparison()
                    .ignoringFields("contexts", "calls")
                    .isEqualTo(new Ledger(0, 1, 1, 2, 1, 1, 0, 0, 80, 16, 0, 80, 2, 2, 80 + 24, 0, 1, 0, 0, 0));
        }
    }

    @BackendTest
    void unloadingAModuleThatQueuedWorkUsesFaults(Platform platform, SimulatedRuntime runtime) {
        try (var device = new OpenDevice(platform)) {
            var module = device.load(Kernels.SCALE);
            long x = device.buffer(1);
            device.launch(device.driver.function(module, "run"), ONE_THREAD, x, 2.0, x);

            assertThatThrownBy(() -> device.driver.unloadModule(module)).hasMessageContaining("ModuleUnload");

            SimulatedKernelTest.assertFaults(device, runtime, "queued work still uses the module");
        }
    }
}
