package dev.jceed.internal.fem.ranks;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.fem.Ranks;
import dev.jceed.internal.bindings.loader.CFunction;
import dev.jceed.internal.fem.ranks.Communicator.Exchange;
import dev.jceed.internal.fem.ranks.Communicator.Message;
import dev.jceed.internal.fem.ranks.Communicator.Reduction;
import dev.jceed.testing.Mpirun;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every rank can work out from the seeds what the others send, and checks what it gets. */
class MpiCommunicatorTest {
    @ParameterizedTest
    @EnumSource
    @Tag("extended")
    void threeRanksReduceAndExchangeRandomDataAndEndQuietly(Mpirun mpirun) {
        Mpirun.Result result = mpirun.run(3, MpiCommunicatorTest.class);

        assertThat(result.err()).isEmpty();
        assertThat(result.out().lines()).containsExactlyInAnyOrder("0 of 3", "1 of 3", "2 of 3");
        assertThat(result.status()).isZero();
    }

    public static void main(String[] arguments) throws ExecutionException, InterruptedException {
        long[] handlers = signalHandlers();
        try (ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
            Communicator world = virtual.submit(World::get).get();
            assertThat(signalHandlers()).isEqualTo(handlers);
            for (int length : new int[] {0, 1, 5, 3000, 2}) {
                reduces(world, length);
                virtual.submit(() -> reduces(world, length + 1)).get();
            }
            reducesSpecialValuesAlike(Ranks.world());
            transposes(world);
            refusesBadArguments(world);
            exchangesInOrder(world);
            virtual.submit(() -> exchangesInOrder(world)).get();
            System.out.print(world.rank() + " of " + world.size() + "\n");
        }
    }

    private static long[] signalHandlers() {
        CFunction sigaction =
                CFunction.standard("sigaction", FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS));
        MemorySegment action = Arena.ofAuto().allocate(JAVA_LONG, 32);
        return IntStream.of(1, 2, 4, 7, 8, 11, 13, 15)
                .mapToLong(signal -> {
                    sigaction.call(signal, MemorySegment.NULL, action);
                    return action.get(JAVA_LONG, 0);
                })
                .toArray();
    }

    private static double[] values(int rank, int length) {
        return new SplittableRandom(31L * length + rank).doubles(length, -1, 1).toArray();
    }

    private static void reduces(Communicator world, int length) {
        List<double[]> all = IntStream.range(0, world.size())
                .mapToObj(rank -> values(rank, length))
                .toList();
        for (Reduction how : Reduction.values()) {
            double[] reduced = values(world.rank(), length);
            world.reduce(how, reduced);
            double[] expected = new double[length];
            Arrays.setAll(expected, i -> {
                DoubleSummaryStatistics column =
                        all.stream().mapToDouble(row -> row[i]).summaryStatistics();
                return switch (how) {
                    case SUM -> column.getSum();
                    case MIN -> column.getMin();
                    case MAX -> column.getMax();
                };
            });
            assertThat(reduced).containsExactly(expected, within(how == Reduction.SUM ? 1e-15 : 0));
            long[] bits = new long[world.size()];
            Arrays.fill(bits, Arrays.hashCode(reduced));
            assertThat(world.allToAll(bits)).isEqualTo(bits);
        }
    }

    private static void reducesSpecialValuesAlike(Ranks ranks) {
        for (int odd = 0; odd < ranks.count(); odd++) {
            boolean here = ranks.rank() == odd;
            assertThat(ranks.max(here ? Double.NaN : 2)).isNaN();
            assertThat(ranks.min(here ? Double.NaN : 2)).isNaN();
            assertThat(ranks.sum(here ? Double.NaN : 2)).isNaN();
            assertThat(1 / ranks.max(here ? 0.0 : -0.0)).isPositive();
            assertThat(1 / ranks.min(here ? -0.0 : 0.0)).isNegative();
            assertThat(ranks.max(here ? -3 : Double.NEGATIVE_INFINITY)).isEqualTo(-3);
        }
    }

    private static void transposes(Communicator world) {
        long[] given = LongStream.range(0, world.size())
                .map(to -> random(world.rank(), to, 0).nextLong())
                .toArray();
        long[] expected = LongStream.range(0, world.size())
                .map(from -> random(from, world.rank(), 0).nextLong())
                .toArray();
        assertThat(world.allToAll(given)).isEqualTo(expected);
    }

    private static void refusesBadArguments(Communicator world) {
        Message toNobody = new Message(world.size(), Arena.ofAuto().allocate(8));
        Message onHeap = new Message((world.rank() + 1) % world.size(), MemorySegment.ofArray(new byte[8]));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> world.start(List.of(toNobody), List.of()))
                .withMessageContaining("no peer 3");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> world.start(List.of(), List.of(onHeap)))
                .withMessageContaining("off the heap");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> world.allToAll(new long[2]))
                .withMessageContaining("2 values");
    }

    /** Empty, eager and rendezvous messages are under way at once, across a reduction, and are finished backwards. */
    private static void exchangesInOrder(Communicator world) {
        int[] lengths = {100, 0, 1 << 20, 100, 20_000};
        try (Arena arena = Arena.ofConfined()) {
            List<Exchange> exchanges = new ArrayList<>(List.of(world.start(List.of(), List.of())));
            List<Runnable> checks = new ArrayList<>();
            for (int round = 0; round < lengths.length; round++) {
                List<Message> sends = new ArrayList<>();
                List<Message> receives = new ArrayList<>();
                for (int step = 1; step < world.size(); step++) {
                    int peer = (world.rank() + step) % world.size();
                    byte[] expected = bytes(peer, world.rank(), round, lengths[round]);
                    MemorySegment received = arena.allocate(expected.length);
                    sends.add(new Message(
                            peer, arena.allocateFrom(JAVA_BYTE, bytes(world.rank(), peer, round, lengths[round]))));
                    receives.add(new Message(peer, received));
                    checks.add(() -> assertThat(received.mismatch(MemorySegment.ofArray(expected)))
                            .isEqualTo(-1));
                }
                exchanges.add(world.start(sends, receives));
            }
            reduces(world, 2);
            exchanges.reversed().forEach(Exchange::finish);
            checks.forEach(Runnable::run);
        }
    }

    private static byte[] bytes(int from, int to, int round, int length) {
        byte[] bytes = new byte[length * (from + 1)];
        random(from, to, round).nextBytes(bytes);
        return bytes;
    }

    private static SplittableRandom random(long from, long to, int round) {
        return new SplittableRandom(from * 10_000 + to * 100 + round);
    }
}
