package dev.jceed.conformance;

import static dev.jceed.conformance.Elsewhere.onAnotherThread;
import static dev.jceed.conformance.Entries.assertClose;
import static dev.jceed.conformance.Entries.valuesIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.Ledger;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import dev.jceed.testing.SimulatedRuntime;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/** Calls from many threads, and interrupts. */
@Tag("rule10")
class ThreadTest {
    private final Mixer mixer = new Mixer(101);

    @BackendTest
    void threadsThatShareAnOperatorTakeTurnsAndLoseNoSum(Ceed ceed) {
        Operator operator = mixer.build(ceed);
        CeedVector sum = ceed.vector(new double[mixer.length]);
        List<double[]> inputs = Stream.generate(mixer::fresh).limit(8).toList();

        inputs.stream()
                .map(input -> onAnotherThread(() -> {
                    for (int i = 0; i < 20; i++) {
                        try (CeedVector u = ceed.vector(input)) {
                            operator.add(u, sum);
                        }
                    }
                }))
                .toList()
                .forEach(CompletableFuture::join);

        double[] once = new double[mixer.length];
        for (double[] input : inputs) {
            once = mixer.sumInto(once, Mixer.FACTOR, input, mixer.w);
        }
        assertClose(sum.toArray(), UserKernels.scaled(20, once));
    }

    @BackendTest
    @Tag("rule1")
    void aCeedOrAnArenaThatClosesAmidAnotherThreadsCallsStopsThemCleanly(Platform platform) throws Exception {
        for (int round = 0; round < 10; round++) {
            Ceed ceed = platform.open();
            Arena arena = Arena.ofShared();
            CountDownLatch working = new CountDownLatch(1 + round);
            var worker = onAnotherThread(() -> assertThatIllegalStateException()
                    .isThrownBy(() -> {
                        while (true) {
                            working.countDown();
                            CeedVector v = ceed.vector(mixer.length, arena);
                            mixer.build(ceed, arena).apply(ceed.vector(mixer.u, arena), v);
                            assertClose(v.toArray(), mixer.answer(mixer.u));
                        }
                    })
                    .withMessageContaining("closed"));
            assertThat(working.await(60, TimeUnit.SECONDS)).isTrue();

            (round % 2 == 0 ? (AutoCloseable) ceed : arena).close();

            worker.join();
            assertThat(ceed.usage().bytes()).isZero();
            (round % 2 == 0 ? (AutoCloseable) arena : ceed).close();
        }
    }

    @BackendTest
    void whileOneCeedWaitsItsOtherCallersWaitTooAndAnotherCeedGoesOn(
            Ceed ceed, Platform platform, SimulatedRuntime runtime) throws InterruptedException {
        CeedVector v = ceed.vector(mixer.length);
        v.fill(1);
        try (Ceed other = platform.open()) {
            Thread second = Thread.ofPlatform().daemon().unstarted(() -> v.fill(2));
            runtime.holdWaits();
            var reader = onAnotherThread(() -> assertThat(v.toArray()).containsOnly(1));
            try {
                runtime.awaitHeldThread();
                second.start();
                other.vector(mixer.length).fill(3);
                while (second.getState() == Thread.State.RUNNABLE) {
                    LockSupport.parkNanos(20_000);
                }
                assertThat(second.getState()).isNotEqualTo(Thread.State.TERMINATED);
            } finally {
                runtime.releaseWaits();
            }
            reader.join();
            second.join();
        }
        assertThat(v.toArray()).containsOnly(2);
    }

    @BackendTest
    @Tag("rule9")
    void anInterruptedThreadFinishesEveryCallAndStaysInterrupted(Platform platform) {
        onAnotherThread(() -> {
                    Thread.currentThread().interrupt();
                    try (Ceed ceed = platform.open()) {
                        mixer.assertWorksOn(ceed);
                        ceed.vector(mixer.length).fill(1);
                    }
                    assertThat(Thread.interrupted()).isTrue();
                })
                .join();
    }

    @BackendTest
    @Tag("rule9")
    void anInterruptDoesNotCutAWaitForTheDeviceShort(Ceed ceed, SimulatedRuntime runtime) {
        CeedVector v = ceed.vector(mixer.length);
        mixer.build(ceed).apply(ceed.vector(mixer.u), v);
        CompletableFuture<Thread> waiting = new CompletableFuture<>();
        runtime.holdWaits();
        var reader = onAnotherThread(() -> {
            waiting.complete(Thread.currentThread());
            assertClose(v.toArray(), mixer.answer(mixer.u));
            assertThat(Thread.interrupted()).isTrue();
        });
        runtime.awaitHeldThread();

        waiting.join().interrupt();

        runtime.awaitHeldThread();
        runtime.releaseWaits();
        reader.join();
    }

    @BackendTest
    void aCallLeavesTheThreadWithTheDeviceThatItHad(Platform platform, SimulatedRuntime runtime) {
        runtime.play(runtime.card(), 2);
        try (Ceed zero = platform.open("device_id=0");
                Ceed one = platform.open("device_id=1")) {
            runtime.makeCurrent(1);
            mixer.assertWorksOn(zero);
            assertThat(runtime.currentDevice()).hasValue(1);
            runtime.makeCurrent(0);
            mixer.assertWorksOn(one);
            assertThat(runtime.currentDevice()).hasValue(0);
        }
    }

    @BackendTest
    @OneTier
    @Tag("extended")
    void twoHundredVirtualThreadsShareTwoCeedsOnTwoDevicesWhereThereAreTwo(Platform platform) throws Exception {
        // The scheduler's parallelism is fixed when a JVM starts its first virtual thread.
        String output = Elsewhere.inAnotherJvm(platform, Crowd.class, "-Djdk.virtualThreadScheduler.parallelism=16");

        assertThat(output).contains("200 virtual threads");
    }

    /** A virtual thread moves to another OS thread, with another current device, whenever it waits for its turn. */
    static final class Crowd {
        public static void main(String[] arguments) throws Exception {
            Platform platform = Platform.all().getFirst();
            Optional<SimulatedRuntime> runtime = platform.simulation();
            runtime.ifPresent(simulated -> simulated.play(simulated.card(), 2));
            List<Future<?>> tasks = new ArrayList<>();
            try (Ceed zero = platform.open();
                    Ceed one = runtime.isPresent() ? platform.open("device_id=1") : platform.open();
                    ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 0; i < 200; i++) {
                    Mixer mixer = new Mixer(i, 1 + i % 7);
                    List<Ceed> order = i % 2 == 0 ? List.of(zero, one) : List.of(one, zero);
                    tasks.add(threads.submit(() -> order.forEach(ceed -> work(platform, ceed, mixer))));
                }
            }
            for (Future<?> task : tasks) {
                task.get();
            }
            runtime.ifPresent(simulated -> {
                assertThat(simulated.takeViolations()).isEmpty();
                assertThat(simulated.ledger()).matches(Ledger::isEmpty).returns(0L, Ledger::contexts);
            });
            System.out.println(platform + ": " + tasks.size() + " virtual threads got their answers");
        }

        private static void work(Platform platform, Ceed ceed, Mixer mixer) {
            try (Arena arena = Arena.ofConfined()) {
                Operator operator = mixer.build(ceed, arena);
                CeedVector u = ceed.vector(mixer.u, arena);
                CeedVector v = ceed.vector(mixer.length, arena);
                MemorySegment y = platform.lendable(arena, mixer.length);
                try (var _ = v.borrowOutput(y)) {
                    LockSupport.parkNanos(20_000);
                    operator.apply(u, v);
                    LockSupport.parkNanos(20_000);
                }
                assertClose(valuesIn(y), mixer.answer(mixer.u));
            }
        }
    }
}
