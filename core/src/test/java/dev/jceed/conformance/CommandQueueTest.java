package dev.jceed.conformance;

import static dev.jceed.conformance.Entries.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.device.DeviceBuffer;
import dev.jceed.device.DeviceStream;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import dev.jceed.testing.SimulatedRuntime;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.stream.Stream;

/** When the queue records events, and that an operator reuses its commands only for the same vectors. */
@OneTier
class CommandQueueTest {
    private final Mixer mixer = new Mixer(18, 2);

    @BackendTest
    void aHundredAppliesAndUpdatesAndOneReadRecordNoEvent(Ceed ceed, SimulatedRuntime runtime) {
        assertRecordsNoEvent(ceed, runtime, mixer.build(ceed), mixer.answer(mixer.u));
    }

    @BackendTest
    void physicsThatCanFailRecordsNoEventEither(Ceed ceed, SimulatedRuntime runtime) {
        Operator fragile = Fragile.build(ceed, mixer, "fragile", Arena.global());
        assertRecordsNoEvent(ceed, runtime, fragile, Fragile.answer(Fragile.TABLE, mixer.u));
    }

    private void assertRecordsNoEvent(Ceed ceed, SimulatedRuntime runtime, Operator operator, double[] answer) {
        CeedVector u = ceed.vector(mixer.u);
        CeedVector v = ceed.vector(mixer.length);
        CeedVector sum = ceed.vector(mixer.w);
        runtime.restartTotals();

        for (int i = 0; i < 100; i++) {
            operator.apply(u, v);
            sum.axpy(0.25, v);
        }

        assertClose(sum.toArray(), Numbers.sum(mixer.w, Numbers.times(25, answer)));
        assertThat(runtime.ledger().recordedEvents()).isZero();
    }

    @BackendTest
    void loansThatEndTogetherShareOneEvent(Ceed ceed, SimulatedRuntime runtime) {
        Operator operator = mixer.build(ceed);
        DeviceStream owner = ceed.device().createStream();
        DeviceBuffer y = ceed.device().allocate(mixer.bytes());
        CeedVector u = ceed.vector(mixer.length);
        CeedVector v = ceed.vector(mixer.length);

        try (var _ = u.borrowInput(Entries.buffer(ceed.device(), Arena.global(), mixer.u), owner);
                var _ = v.borrowOutput(y, owner)) {
            runtime.restartTotals();
            operator.apply(u, v);
        }

        assertThat(runtime.ledger().recordedEvents()).isOne();
        assertClose(Entries.valuesOf(y), mixer.answer(mixer.u));
    }

    @BackendTest
    void aReadDoesNotWaitForTheEventOfAStreamThatHasClosed(Ceed ceed, Platform platform) {
        assumeTrue(platform.isGpu(), "the CPU has no streams");
        DeviceStream first = ceed.device().createStream();
        CeedVector u = ceed.vector(mixer.length);
        CeedVector v = ceed.vector(mixer.length);
        DeviceBuffer x = Entries.buffer(ceed.device(), Arena.global(), mixer.u);
        ceed.runOn(first);
        try (var _ = u.borrowInput(x, ceed.device().createStream())) {
            mixer.build(ceed).apply(u, v);
        }
        ceed.runOn(ceed.device().createStream());

        first.close();

        assertClose(v.toArray(), mixer.answer(mixer.u));
    }

    @BackendTest
    void anOperatorIsRightOnMoreVectorsThanItKeepsCommandsFor(Ceed ceed) {
        Operator operator = mixer.build(ceed);
        List<double[]> values = Stream.generate(mixer::fresh).limit(17).toList();
        List<CeedVector> inputs = values.stream().map(ceed::vector).toList();
        List<CeedVector> outputs =
                values.stream().map(_ -> ceed.vector(mixer.length)).toList();

        for (int shift = 0; shift < values.size(); shift++) {
            for (int i = 0; i < values.size(); i++) {
                CeedVector output = outputs.get((i + shift) % values.size());
                operator.apply(inputs.get(i), output);
                operator.add(inputs.get(i), output);
                assertClose(output.toArray(), Numbers.times(2, mixer.answer(values.get(i))));
            }
        }
    }

    @BackendTest
    void warmAppliesToSeveralVectorsInTurnAllocateNothing(Ceed ceed, Platform platform) {
        assumeTrue(platform.isGpu(), "the promise is the GPU backends'");
        Operator operator = mixer.build(ceed);
        CeedVector[] inputs =
                Stream.generate(() -> ceed.vector(mixer.u)).limit(50).toArray(CeedVector[]::new);
        CeedVector v = ceed.vector(mixer.length);
        int[] turn = {0};

        HeapAllocationTest.assertAllocatesNothingOnceWarm(() -> operator.apply(inputs[turn[0]++ % inputs.length], v));

        assertClose(v.toArray(), mixer.answer(mixer.u));
    }
}
