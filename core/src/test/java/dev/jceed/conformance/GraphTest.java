package dev.jceed.conformance;

import static dev.jceed.conformance.Elsewhere.failureOnAnotherThread;
import static dev.jceed.conformance.Entries.assertClose;
import static dev.jceed.conformance.Entries.valuesOf;
import static dev.jceed.conformance.RecordingTest.REPLAYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.PhysicsException;
import dev.jceed.Recording;
import dev.jceed.Usage;
import dev.jceed.device.DeviceBuffer;
import dev.jceed.device.DeviceException;
import dev.jceed.device.DeviceStream;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.Ledger;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import dev.jceed.testing.SimulatedRuntime;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** When a GPU replays a recording as a graph, and that the graph does what the calls would. */
class GraphTest {
    private final Mixer mixer = new Mixer(191, 3);
    private Operator operator;
    private CeedVector u;
    private CeedVector v;

    @BeforeEach
    void build(Ceed ceed, Platform platform) {
        assumeTrue(platform.isGpu(), "the CPU has no graphs");
        operator = mixer.build(ceed);
        u = ceed.vector(mixer.u);
        v = ceed.vector(mixer.length);
    }

    private static Recording captured(Ceed ceed, Runnable calls) {
        Recording recording = ceed.record(calls);
        recording.replay();
        assertThat(recording.usedGraph()).isFalse();
        recording.replay();
        assertThat(recording.usedGraph()).isTrue();
        return recording;
    }

    @BackendTest
    @OneTier
    void aWarmReplayIsOneLaunchOfAGraphWithNoEventAndNoWait(Ceed ceed, SimulatedRuntime runtime) {
        CeedVector sum = ceed.vector(mixer.w);
        Recording recording = captured(ceed, () -> {
            for (int i = 0; i < 10; i++) {
                operator.apply(u, v);
                sum.axpy(0.25, v);
            }
        });
        ceed.finish();
        runtime.restartTotals();

        recording.replay();
        recording.replay();

        Ledger ledger = runtime.ledger();
        assertThat(ledger).returns(2L, Ledger::graphLaunches).returns(0L, Ledger::launches);
        assertThat(ledger.calls()).as("with those that make the device current").isLessThanOrEqualTo(2 * 4);
        assertClose(sum.toArray(), Numbers.sum(mixer.w, Numbers.times(10, mixer.answer(mixer.u))));
    }

    @BackendTest
    @OneTier
    void aWarmReplayAllocatesNothingAlsoIfItsPhysicsCanFail(Ceed ceed) {
        Operator fragile = Fragile.build(ceed, mixer, "fragile", Arena.global());
        CeedVector between = ceed.vector(mixer.length);
        Recording recording = captured(ceed, () -> {
            fragile.apply(u, between);
            operator.apply(between, v);
            v.scale(2);
        });

        HeapAllocationTest.assertAllocatesNothingOnceWarm(recording::replay);

        assertClose(v.toArray(), Numbers.times(2, mixer.answer(Fragile.answer(Fragile.TABLE, mixer.u))));
    }

    /** Sets each factor in turn and replays. The result has a G for each replay that was a graph. */
    private String replayWith(Recording recording, double... factors) {
        StringBuilder graphs = new StringBuilder();
        for (double factor : factors) {
            operator.set("factor", factor);
            recording.replay();
            assertClose(v.toArray(), mixer.sumInto(new double[mixer.length], factor, mixer.u, mixer.w));
            graphs.append(recording.usedGraph() ? 'G' : '-');
        }
        return graphs.toString();
    }

    @BackendTest
    @OneTier
    void aGraphIsCapturedOnlyWhileTheParametersStayTheSame(Ceed ceed) {
        Recording recording = ceed.record(() -> operator.apply(u, v));

        assertThat(replayWith(recording, 1, 2, 3, 4)).isEqualTo("----");
        assertThat(replayWith(recording, 5, 5, 5, 6, 6)).isEqualTo("-GG-G");
        assertThat(replayWith(recording, 7, 7, 8, 8, 9, 9, 9))
                .as("after a wasted capture")
                .isEqualTo("------G");
    }

    @BackendTest
    @OneTier
    void aGraphServesAgainWhenItsVectorsReturnToTheirAddresses(Ceed ceed) {
        DeviceStream owner = ceed.device().createStream();
        DeviceBuffer y = ceed.device().allocate(mixer.bytes());
        Recording recording = captured(ceed, () -> operator.apply(u, v));

        try (var _ = v.borrowOutput(y, owner)) {
            recording.replay();
        }
        assertThat(recording.usedGraph()).isFalse();
        assertClose(valuesOf(y), mixer.answer(mixer.u));

        recording.replay();
        assertThat(recording.usedGraph()).isTrue();
        assertClose(v.toArray(), mixer.answer(mixer.u));
    }

    @BackendTest
    @OneTier
    void aGraphRunsInOrderWithTheKernelsOfALendersStream(Ceed ceed, Platform platform) {
        UserKernels kernels = new UserKernels(platform, ceed.device(), Arena.global());
        DeviceStream owner = ceed.device().createStream();
        DeviceBuffer x = Entries.buffer(ceed.device(), Arena.global(), mixer.u);
        DeviceBuffer y = ceed.device().allocate(mixer.bytes());
        Recording recording = ceed.record(() -> operator.apply(u, v));
        double[] expected = mixer.u;

        for (int i = 0; i < REPLAYS; i++) {
            try (var _ = u.borrowInput(x, owner);
                    var _ = v.borrowOutput(y, owner)) {
                recording.replay();
            }
            kernels.scale(owner, x, 0.5, y);
            expected = UserKernels.scaled(0.5, mixer.answer(expected));
        }

        assertThat(recording.usedGraph()).isTrue();
        assertClose(valuesOf(x), expected);
    }

    @BackendTest
    @OneTier
    void aGraphFollowsTheQueueToAnotherStreamAndIsCapturedUnderTheNullStream(Ceed ceed) {
        Recording halving = captured(ceed, () -> u.scale(0.5));

        try (DeviceStream legacy = ceed.device().wrapStream(0)) {
            ceed.runOn(legacy);
            halving.replay();
            assertThat(halving.usedGraph()).isTrue();
            captured(ceed, () -> operator.apply(u, v));
        }

        assertClose(v.toArray(), mixer.answer(Numbers.times(0.125, mixer.u)));
    }

    @BackendTest
    void compositesWithConcurrentPartsAreOneGraphThatHoldsNoStream(Ceed ceed) {
        Sum sum = new Sum(5, 3);
        List<Operator> parts = sum.parts(ceed, Arena.global());
        Operator all = ceed.composite(parts).build();
        Operator two = ceed.composite(parts.subList(0, 2)).build();
        CeedVector between = ceed.vector(mixer.length);
        Usage before = ceed.usage();

        Recording recording = captured(ceed, () -> {
            all.apply(u, between);
            all.apply(between, v);
            two.add(u, v);
        });

        double[] expected = Numbers.sum(sum.answer(sum.answer(mixer.u)), new Sum(2, 3).answer(mixer.u));
        assertClose(v.toArray(), expected);
        assertThat(ceed.usage()).isEqualTo(before);
        all.apply(u, v);
        assertClose(v.toArray(), sum.answer(mixer.u));
        recording.replay();
        assertClose(v.toArray(), expected);
    }

    @BackendTest
    @OneTier
    void aGraphMayHaveMoreAppliesThatCanFailThanTheQueueHasWords(Ceed ceed) {
        Operator fragile = Fragile.build(ceed, mixer, "fragile", Arena.global());
        List<CeedVector> inputs =
                IntStream.range(0, 70).mapToObj(_ -> ceed.vector(mixer.u)).toList();
        List<CeedVector> outputs =
                inputs.stream().map(_ -> ceed.vector(mixer.length)).toList();
        Recording recording =
                captured(ceed, () -> IntStream.range(0, 70).forEach(i -> fragile.apply(inputs.get(i), outputs.get(i))));
        inputs.get(2).copyFrom(Fragile.Poison.THROW.in(mixer.u));
        inputs.get(67).copyFrom(Fragile.Poison.INDEX.in(mixer.u));

        recording.replay();
        recording.close();

        for (int i = 0; i < 70; i++) {
            if (i == 2 || i == 67) {
                assertThatExceptionOfType(PhysicsException.class)
                        .isThrownBy(outputs.get(i)::toArray)
                        .withMessageContaining((i == 2 ? Fragile.Poison.THROW : Fragile.Poison.INDEX).text);
            } else {
                assertClose(outputs.get(i).toArray(), Fragile.answer(Fragile.TABLE, mixer.u));
            }
        }
    }

    @BackendTest
    @OneTier
    void aLaterReplayDoesNotHideAFailureThatNobodyHasSeen(Ceed ceed) {
        Operator fragile = Fragile.build(ceed, mixer, "fragile", Arena.global());
        CeedVector good = ceed.vector(mixer.u);
        Recording recording = captured(ceed, () -> fragile.apply(u, v));
        u.copyFrom(Fragile.Poison.THROW.in(mixer.u));

        recording.replay();
        u.copyFrom(good);
        recording.replay();

        assertClose(v.toArray(), Fragile.answer(Fragile.TABLE, mixer.u));
        assertThatExceptionOfType(PhysicsException.class).isThrownBy(ceed::finish);
    }

    @BackendTest
    @OneTier
    void capturesDisturbNeitherEachOtherNorOtherCeedsOnPlatformOrVirtualThreads(Platform platform) {
        List<CompletableFuture<Void>> users = new ArrayList<>();
        for (Thread.Builder threads : List.of(Thread.ofPlatform(), Thread.ofVirtual(), Thread.ofVirtual())) {
            Runnable user = () -> {
                try (Ceed own = platform.open()) {
                    for (int round = 0; round < 10; round++) {
                        assertThat(useARecording(own)).isTrue();
                    }
                }
            };
            users.add(CompletableFuture.runAsync(user, threads::start));
        }
        users.forEach(CompletableFuture::join);
    }

    /** Builds, captures, captures again for another parameter, and closes with a replay queued, which should be a graph. */
    private boolean useARecording(Ceed ceed) {
        try (Arena arena = Arena.ofConfined()) {
            CeedVector x = ceed.vector(mixer.u, arena);
            CeedVector y = ceed.vector(mixer.length, arena);
            Operator mix = mixer.build(ceed, arena);
            Operator both = ceed.composite(mix, Fragile.build(ceed, mixer, "fragile", arena))
                    .build(arena);
            Recording recording = ceed.record(
                    () -> {
                        both.apply(x, y);
                        y.scale(2);
                    },
                    arena);
            for (double factor : new double[] {1, 1, -2, -2}) {
                mix.set("factor", factor);
                recording.replay();
                double[] sum = mixer.sumInto(Fragile.answer(Fragile.TABLE, mixer.u), factor, mixer.u, mixer.w);
                assertClose(y.toArray(), Numbers.times(2, sum));
            }
            recording.replay();
            return recording.usedGraph();
        }
    }

    @BackendTest
    @OneTier
    @Tag("slow")
    @Tag("rule4")
    @Tag("rule11")
    void aFailedCallThrowsOrCostsOnlyTheGraphAndLeavesNothing(Ceed ceed, SimulatedRuntime runtime) {
        assertThat(useARecording(ceed)).isTrue();
        long handles = runtime.ledger().handles();
        Usage before = ceed.usage();

        inTurn(runtime, runtime::failCall, () -> useARecording(ceed), () -> {
            assertThat(runtime.ledger()).returns(handles, Ledger::handles).returns(0L, Ledger::queued);
            assertThat(ceed.usage()).isEqualTo(before);
        });
    }

    @BackendTest
    @OneTier
    @Tag("slow")
    @Tag("rule9")
    void afterAFatalErrorAtAnyCallEverythingStillCloses(Ceed ceed, Platform platform, SimulatedRuntime runtime) {
        assertThat(useARecording(ceed)).isTrue();
        ceed.close();
        long[] callOfFault = {0};
        BooleanSupplier program = () -> {
            try (Ceed own = platform.open()) {
                runtime.faultAtCall(callOfFault[0]);
                return useARecording(own);
            }
        };

        inTurn(runtime, nth -> callOfFault[0] = nth, program, () -> {
            assertThat(runtime.ledger()).matches(Ledger::isEmpty).returns(0L, Ledger::contexts);
            runtime.recover();
        });
    }

    /** Runs the program with its first call failing, then its second, until it has none left. It says if it used a graph. */
    private static void inTurn(SimulatedRuntime runtime, LongConsumer arm, BooleanSupplier program, Runnable audit) {
        for (int nth = 1; ; nth++) {
            boolean[] graph = {false};
            arm.accept(nth);
            Throwable thrown = failureOnAnotherThread(() -> graph[0] = program.getAsBoolean());
            Optional<String> symbol = runtime.disarm();
            if (symbol.isEmpty()) {
                assertThat(thrown).isNull();
                assertThat(graph[0]).isTrue();
                return;
            }
            try {
                if (thrown == null) {
                    assertThat(graph[0]).as("only a capture fails quietly").isFalse();
                } else {
                    assertThat(thrown).isInstanceOf(DeviceException.class);
                }
                assertThat(runtime.takeViolations()).isEmpty();
                audit.run();
            } catch (AssertionError e) {
                throw new AssertionError("After call " + nth + ", " + symbol.get() + ", gave " + thrown, e);
            }
        }
    }

    @BackendTest
    @OneTier
    @Tag("rule9")
    void theOutputsOfAGraphThatFailedToLaunchCannotBeRead(Ceed ceed, Platform platform, SimulatedRuntime runtime) {
        String launch = platform.resource().contains("cuda") ? "cuGraphLaunch" : "hipGraphLaunch";
        Recording recording = captured(ceed, () -> operator.apply(u, v));

        runtime.failCall(launch, 1);

        assertThatExceptionOfType(DeviceException.class)
                .isThrownBy(recording::replay)
                .withMessageContaining(launch);
        assertThatExceptionOfType(DeviceException.class).isThrownBy(v::toArray).withMessageContaining(launch);
        recording.replay();
        assertClose(v.toArray(), mixer.answer(mixer.u));
    }
}
