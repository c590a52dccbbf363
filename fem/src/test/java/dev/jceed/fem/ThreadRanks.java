package dev.jceed.fem;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.Ceed;
import dev.jceed.internal.fem.ranks.Collectives;
import dev.jceed.internal.fem.ranks.Communicator;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Ranks that are threads of this process, so that many runs share one warm JVM. */
final class ThreadRanks implements Communicator {
    /** What each rank does, on a CPU backend of its own. */
    interface Program<T> {
        T run(Collectives ranks, Ceed ceed) throws Exception;
    }

    private final int rank;
    private final int size;
    /** As {@code [from * size + to]}. */
    private final List<BlockingQueue<byte[]>> messages;

    private final List<BlockingQueue<byte[]>> collectives;

    private long exchanges;

    private ThreadRanks(
            int rank, int size, List<BlockingQueue<byte[]>> messages, List<BlockingQueue<byte[]>> collectives) {
        this.rank = rank;
        this.size = size;
        this.messages = messages;
        this.collectives = collectives;
    }

    /** Gives each rank's result. A rank that throws ends the others, and one that is left waiting fails. */
    static <T> List<T> run(int size, Program<T> program) {
        List<BlockingQueue<byte[]>> messages = queues(size);
        List<BlockingQueue<byte[]>> collectives = queues(size);
        List<ThreadRanks> wires = IntStream.range(0, size)
                .mapToObj(rank -> new ThreadRanks(rank, size, messages, collectives))
                .toList();
        try (ExecutorService threads = Executors.newFixedThreadPool(size)) {
            CompletionService<T> finished = new ExecutorCompletionService<>(threads);
            List<Future<T>> results = IntStream.range(0, size)
                    .mapToObj(rank -> finished.submit(() -> {
                        try (Ceed ceed = Ceed.open("/cpu/self")) {
                            return program.run(size == 1 ? Collectives.ALONE : new Collectives(wires.get(rank)), ceed);
                        }
                    }))
                    .toList();
            try {
                for (int rank = 0; rank < size; rank++) {
                    finished.take().get();
                }
            } catch (ExecutionException | InterruptedException failure) {
                threads.shutdownNow();
                throw new AssertionError("one of " + size + " ranks failed", failure);
            }
            assertThat(Stream.concat(messages.stream(), collectives.stream()))
                    .as("messages never received")
                    .allMatch(BlockingQueue::isEmpty);
            assertThat(wires)
                    .extracting(wire -> wire.exchanges)
                    .as("exchanges, which MPI's ranks compare as they end")
                    .containsOnly(wires.getFirst().exchanges);
            return results.stream().map(Future::resultNow).toList();
        }
    }

    private static List<BlockingQueue<byte[]>> queues(int size) {
        return Stream.<BlockingQueue<byte[]>>generate(LinkedBlockingQueue::new)
                .limit((long) size * size)
                .toList();
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void reduce(Reduction how, double[] values) {
        DoubleBinaryOperator fold =
                switch (how) {
                    case SUM -> Double::sum;
                    case MIN -> Math::min;
                    case MAX -> Math::max;
                };
        byte[] own = MemorySegment.ofArray(values).toArray(ValueLayout.JAVA_BYTE);
        IntStream.range(0, size).forEach(to -> collectives.get(rank * size + to).add(own));
        for (int from = 0; from < size; from++) {
            double[] theirs = take(collectives, from, own.length).toArray(ValueLayout.JAVA_DOUBLE_UNALIGNED);
            boolean first = from == 0;
            Arrays.setAll(values, i -> first ? theirs[i] : fold.applyAsDouble(values[i], theirs[i]));
        }
    }

    /** Its messages have an odd length, so that they cannot pass for those of a reduction. */
    @Override
    public long[] allToAll(long[] values) {
        IntStream.range(0, size)
                .forEach(to -> collectives
                        .get(rank * size + to)
                        .add(ByteBuffer.allocate(9)
                                .order(ByteOrder.nativeOrder())
                                .putLong(values[to])
                                .array()));
        return IntStream.range(0, size)
                .mapToLong(from -> take(collectives, from, 9).get(ValueLayout.JAVA_LONG_UNALIGNED, 0))
                .toArray();
    }

    @Override
    public Exchange start(List<Message> sends, List<Message> receives) {
        exchanges++;
        sends.forEach(
                send -> messages.get(rank * size + send.peer()).add(send.bytes().toArray(ValueLayout.JAVA_BYTE)));
        return () -> receives.forEach(receive -> receive.bytes()
                .copyFrom(take(messages, receive.peer(), receive.bytes().byteSize())));
    }

    private MemorySegment take(List<BlockingQueue<byte[]>> queues, int from, long length) {
        try {
            byte[] bytes = queues.get(from * size + rank).poll(2, TimeUnit.MINUTES);
            assertThat(bytes).as("what rank %d expects of rank %d", rank, from).hasSize((int) length);
            return MemorySegment.ofArray(bytes);
        } catch (InterruptedException ended) {
            throw new AssertionError(ended);
        }
    }
}
