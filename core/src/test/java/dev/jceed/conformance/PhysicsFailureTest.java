package dev.jceed.conformance;

import static dev.jceed.conformance.Entries.assertClose;
import static dev.jceed.conformance.Entries.lend;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.PhysicsException;
import dev.jceed.Usage;
import dev.jceed.VectorLoan;
import dev.jceed.device.Device;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.Platform;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** How a failure of the physics travels, and that somebody sees it, once. */
@Tag("rule9")
class PhysicsFailureTest {
    private final Mixer mixer = new Mixer(81);
    private final double[] sound = Fragile.answer(Fragile.TABLE, mixer.u);
    private boolean queues;
    private Operator first;
    private Operator second;
    private CeedVector good;
    private CeedVector bad;
    private CeedVector v;
    private CeedVector z;

    @BeforeEach
    void build(Ceed ceed, Platform platform) {
        queues = platform.isGpu();
        first = Fragile.build(ceed, mixer, "first", Arena.global());
        second = Fragile.build(ceed, mixer, "second", Arena.global());
        good = ceed.vector(mixer.u);
        bad = ceed.vector(Fragile.Poison.THROW.in(mixer.u));
        v = ceed.vector(mixer.length);
        z = ceed.vector(mixer.length);
    }

    /** A GPU queues the apply, and the CPU throws from it. */
    private void applyToFail(Operator operator, CeedVector input, CeedVector output) {
        if (queues) {
            operator.apply(input, output);
        } else {
            assertThatExceptionOfType(PhysicsException.class).isThrownBy(() -> operator.apply(input, output));
        }
    }

    private static void assertFails(ThrowingCallable call, String operator, Fragile.Poison poison) {
        assertThatExceptionOfType(PhysicsException.class)
                .isThrownBy(call)
                .withMessageContainingAll("operator '" + operator + "'", "Fragile.java:", poison.text);
    }

    private static void assertFirstThrew(ThrowingCallable call) {
        assertFails(call, "first", Fragile.Poison.THROW);
    }

    @BackendTest
    @Tag("rule11")
    void eachKindOfFailureNamesTheOperatorAndTheLineAndTheOperatorGoesOn() {
        for (Fragile.Poison poison : Fragile.Poison.values()) {
            bad.copyFrom(poison.in(mixer.u));
            applyToFail(first, bad, v);

            for (ThrowingCallable read : List.<ThrowingCallable>of(v::toArray, v::read, v::modify)) {
                assertFails(read, "first", poison);
            }
            assertThat(bad.toArray()).isEqualTo(poison.in(mixer.u));
            first.apply(good, v);
            assertClose(v.toArray(), sound);
        }
    }

    @BackendTest
    void aFailureReachesAllThatIsComputedFromItAndNothingElse(Ceed ceed) {
        Operator mix = mixer.build(ceed);
        CeedVector earlier = ceed.vector(mixer.length);
        CeedVector throughPassive = ceed.vector(mixer.length);
        CeedVector beside = ceed.vector(mixer.length);
        first.apply(good, v);
        mix.apply(v, earlier);

        applyToFail(first, bad, v);
        mix.apply(v, z);
        mix.add(good, z);
        mix.apply(good, beside);
        mix.bind("w", z);
        mix.apply(good, throughPassive);
        v.fill(1);

        assertClose(earlier.toArray(), mixer.answer(sound));
        assertClose(beside.toArray(), mixer.answer(mixer.u));
        assertThat(v.toArray()).containsOnly(1);
        assertFirstThrew(throughPassive::toArray);
        assertFirstThrew(z::toArray);
        mix.apply(good, beside);
        assertFirstThrew(beside::toArray);
    }

    @BackendTest
    void everyWayOfOverwritingAVectorClearsItsFailure(Ceed ceed, Platform platform) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment lent = lend(platform, arena, sound);
            List<Runnable> overwrites = List.of(
                    () -> v.copyFrom(sound),
                    () -> second.apply(good, v),
                    () -> {
                        try (var view = v.write()) {
                            view.segment().copyFrom(lent);
                        }
                    },
                    () -> v.borrowInput(lent));
            for (Runnable overwrite : overwrites) {
                applyToFail(first, bad, v);
                overwrite.run();
                assertClose(v.toArray(), sound);
            }
        }
        if (queues) {
            assertFirstThrew(ceed::finish);
        }
        ceed.finish();
    }

    @BackendTest
    void aFaultThatOnlyFollowsFromAnEarlierOneIsNeverReported(Ceed ceed) {
        // The point that fails leaves a zero, on which the second operator would loop past its limit.
        applyToFail(first, bad, v);
        second.apply(v, z);
        assertFirstThrew(z::toArray);
        second.apply(v, z);
        assertFirstThrew(z::toArray);

        ceed.finish();
    }

    @BackendTest
    void ofTwoCausesTheEarlierIsThrownAlsoIfTheLaterHasHappenedBefore(Ceed ceed) {
        CeedVector sum = ceed.vector(mixer.length);
        Operator mix = mixer.on(ceed, z).build();
        applyToFail(second, bad, z);
        applyToFail(first, bad, v);
        applyToFail(second, bad, z);

        mix.apply(v, sum);

        assertFirstThrew(sum::toArray);
        assertFails(z::toArray, "second", Fragile.Poison.THROW);
    }

    @BackendTest
    void theEndOfALoanThrowsInPlaceOfDelivering(Ceed ceed, Platform platform) {
        try (Arena arena = Arena.ofConfined()) {
            List<Supplier<VectorLoan>> loans = new ArrayList<>();
            loans.add(() -> v.borrowOutput(platform.lendable(arena, mixer.length)));
            if (platform.isGpu()) {
                Device device = ceed.device();
                loans.add(() -> v.borrowOutput(device.allocate(mixer.bytes()), device.createStream()));
            }
            for (var start : loans) {
                var loan = start.get();
                applyToFail(first, bad, v);

                assertFirstThrew(loan::close);

                assertThatIllegalStateException().isThrownBy(v::toArray).withMessageContaining("has no values");
            }
        }
    }

    @BackendTest
    void whicheverClosesFirstThrowsAFailureThatNobodyHasSeenAndTheOthersDoNot(Platform platform) {
        assumeTrue(queues, "the CPU throws from the apply");
        for (int closedFirst = 0; closedFirst < 4; closedFirst++) {
            Ceed ceed = platform.open();
            Arena arena = Arena.ofConfined();
            CeedVector output = ceed.vector(mixer.length, arena);
            Operator operator = Fragile.build(ceed, mixer, "first", arena);
            operator.apply(ceed.vector(Fragile.Poison.THROW.in(mixer.u)), output);
            List<Runnable> closes = new ArrayList<>(List.of(output::close, operator::close, arena::close, ceed::close));

            Throwable thrown = catchThrowable(closes.remove(closedFirst)::run);

            closes.forEach(Runnable::run);
            assertThat(thrown).isInstanceOf(PhysicsException.class).hasMessageContaining("'first'");
            assertThat(thrown.getSuppressed()).isEmpty();
            assertThat(ceed.usage()).isEqualTo(new Usage(0, 0, 0));
        }
    }

    @BackendTest
    @Tag("rule1")
    @Tag("rule4")
    void aCeedClosesNewestFirstAndOneFailureHidesNoOther(Ceed ceed) {
        assumeTrue(queues, "the CPU throws from the apply");
        first.apply(bad, v);
        second.apply(bad, v);
        v.fill(1);

        Throwable thrown = catchThrowable(ceed::close);

        assertThat(thrown).hasMessageContaining("'second'");
        assertThat(thrown.getSuppressed()).singleElement().asString().contains("'first'");
        assertThat(ceed.usage()).isEqualTo(new Usage(0, 0, 0));
    }

    @BackendTest
    void finishThrowsTheFirstUnseenFailureWithTheOthersSuppressed(Ceed ceed) {
        assumeTrue(queues, "the CPU throws from the apply");
        first.apply(bad, v);
        second.apply(bad, v);
        first.apply(bad, v);
        v.fill(1);

        Throwable thrown = catchThrowable(ceed::finish);

        assertThat(thrown).hasMessageContaining("'first'");
        assertThat(thrown.getSuppressed()).singleElement().asString().contains("'second'");
        ceed.finish();
    }

    @BackendTest
    void oneFailureInALongQueueReachesOnlyItsOwnOutputs(Ceed ceed) {
        Operator mix = mixer.build(ceed);
        for (int failing : new int[] {0, 63, 64, 65, 149}) {
            CeedVector wrecked = ceed.vector(mixer.length);
            CeedVector sum = ceed.vector(mixer.w);
            for (int i = 0; i < 150; i++) {
                if (i == failing) {
                    applyToFail(first, bad, wrecked);
                    mix.add(wrecked, sum);
                } else {
                    first.apply(good, v);
                }
            }
            for (int i = 0; i < 70; i++) {
                mix.apply(v, z);
            }

            assertClose(z.toArray(), mixer.answer(sound));
            assertFirstThrew(sum::toArray);
            assertFirstThrew(wrecked::toArray);
        }
    }

    @BackendTest
    void theFirstCauseIsFoundWhereverTheQueueWrapsRound(Ceed ceed) {
        CeedVector outOfRange = ceed.vector(Fragile.Poison.INDEX.in(mixer.u));
        CeedVector sum = ceed.vector(mixer.length);
        Operator mix = mixer.on(ceed, z).build();
        // Five applies a round, so the rounds start at every place of a ring whose size is a power of two.
        for (int round = 0; round < 64; round++) {
            applyToFail(first, bad, v);
            applyToFail(first, outOfRange, z);
            mix.apply(v, sum);
            applyToFail(first, bad, v);
            second.apply(good, v);
            assertClose(v.toArray(), sound);

            assertFirstThrew(sum::toArray);
            assertFails(z::toArray, "first", Fragile.Poison.INDEX);
        }
    }

    @BackendTest
    void aFailureThatRepeatsInHundredsOfQueuedAppliesIsThrownOnce() {
        assumeTrue(queues, "the CPU throws from the apply");
        for (int i = 0; i < 200; i++) {
            first.apply(bad, i % 2 == 0 ? v : z);
        }

        Throwable thrown = catchThrowable(first::close);

        assertThat(thrown).isInstanceOf(PhysicsException.class).hasNoSuppressedExceptions();
        v.close();
        assertFirstThrew(z::toArray);
    }

    @BackendTest
    void parametersInDeviceMemoryAreSeenInQueueOrder() {
        Fragile.Table later = Fragile.table(2);

        first.apply(good, v);
        first.set(later);
        first.apply(good, z);
        first.close();

        assertClose(v.toArray(), sound);
        assertClose(z.toArray(), Fragile.answer(later, mixer.u));
    }
}
