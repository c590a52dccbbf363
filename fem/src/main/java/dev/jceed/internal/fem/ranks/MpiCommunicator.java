package dev.jceed.internal.fem.ranks;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jceed.internal.bindings.mpi.Mpi.Fold;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** The ranks of an MPI run. A call allocates no native memory once its sizes have been seen. */
final class MpiCommunicator implements Communicator {
    /** The messages of one exchange, and their unfinished requests. It is equal only to itself, as its deque is. */
    private record Underway(List<Message> sends, List<Message> receives, Deque<MemorySegment> requests) {}

    private final MpiChannel channel;
    private final CallCounter calls;
    private final MpiShutdown shutdown;
    private final Deque<MemorySegment> spareRequests = new ArrayDeque<>();

    /** Keeps the collector from freeing bytes that MPI still uses, should the caller drop the exchange. */
    private final List<Underway> exchanges = new ArrayList<>();

    private MemorySegment in = Arena.ofAuto().allocate(JAVA_LONG, 16);
    private MemorySegment out = Arena.ofAuto().allocate(JAVA_LONG, 16);
    private Traffic traffic = Traffic.NONE;

    MpiCommunicator(MpiChannel channel, CallCounter calls, MpiShutdown shutdown) {
        this.channel = channel;
        this.calls = calls;
        this.shutdown = shutdown;
    }

    Traffic traffic() {
        return traffic;
    }

    MpiShutdown shutdown() {
        return shutdown;
    }

    @Override
    public int rank() {
        return channel.rank();
    }

    @Override
    public int size() {
        return channel.size();
    }

    @Override
    public void reduce(Reduction how, double[] values) {
        long[] words = new long[values.length];
        Arrays.setAll(words, i -> encode(how, values[i]));
        Fold fold = how == Reduction.SUM ? Fold.SUM_OF_DOUBLES : Fold.MAX_OF_LONGS;
        long[] results = collective(words, request -> channel.reduce(in, out, words.length, fold, request));
        Arrays.setAll(values, i -> decode(how, results[i]));
        traffic = traffic.withReduction(values.length);
    }

    /**
     * MPI's extrema of doubles depend on the order of their operands where a NaN or zeros of both signs meet, and so
     * differ between ranks. Integers in the same order do not. A NaN is the greatest, and so is never lost.
     */
    private static long encode(Reduction how, double value) {
        return switch (how) {
            case SUM -> Double.doubleToRawLongBits(value);
            case MAX -> flipNegative(Double.doubleToLongBits(value));
            case MIN -> flipNegative(Double.doubleToLongBits(-value));
        };
    }

    private static double decode(Reduction how, long bits) {
        double value =
                switch (how) {
                    case SUM -> Double.longBitsToDouble(bits);
                    case MAX -> Double.longBitsToDouble(flipNegative(bits));
                    case MIN -> -Double.longBitsToDouble(flipNegative(bits));
                };
        // The payload of a sum of NaNs depends on the order too.
        return Double.isNaN(value) ? Double.NaN : value;
    }

    private static long flipNegative(long bits) {
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    @Override
    public long[] allToAll(long[] values) {
        if (values.length != size()) {
            throw new IllegalArgumentException(values.length + " values were given for " + size() + " ranks");
        }
        return collective(values, request -> channel.allToAll(in, out, request));
    }

    /** Puts the words in {@link #in}, starts a call with a request, waits, and returns as many words of {@link #out}. */
    private long[] collective(long[] words, Consumer<MemorySegment> start) {
        try (var _ = calls.enter()) {
            if (in.byteSize() < (long) Long.BYTES * words.length) {
                in = Arena.ofAuto().allocate(JAVA_LONG, words.length);
                out = Arena.ofAuto().allocate(JAVA_LONG, words.length);
            }
            MemorySegment.copy(words, 0, in, JAVA_LONG, 0, words.length);
            MemorySegment request = newRequest();
            calls.begin();
            start.accept(request);
            await(request);
            calls.complete();
            return out.asSlice(0, (long) Long.BYTES * words.length).toArray(JAVA_LONG);
        }
    }

    @Override
    public Exchange start(List<Message> sends, List<Message> receives) {
        sends.forEach(this::check);
        receives.forEach(this::check);
        try (var _ = calls.enter()) {
            Underway exchange = new Underway(List.copyOf(sends), List.copyOf(receives), new ArrayDeque<>());
            exchanges.add(exchange);
            traffic = traffic.withExchange(sends);
            calls.begin();
            // A message that finds its receive waiting is not copied on the way.
            for (Message message : receives) {
                exchange.requests.addLast(newRequest());
                channel.receive(message.bytes(), message.peer(), exchange.requests.getLast());
            }
            for (Message message : sends) {
                exchange.requests.addLast(newRequest());
                channel.send(message.bytes(), message.peer(), exchange.requests.getLast());
            }
            return () -> finish(exchange);
        }
    }

    private void check(Message message) {
        if (message.peer() < 0 || message.peer() >= size() || message.peer() == rank()) {
            throw new IllegalArgumentException("rank " + rank() + " of " + size() + " has no peer " + message.peer());
        }
        if (!message.bytes().isNative() || message.bytes().byteSize() > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("a message must be off the heap and under 2 GiB: " + message.bytes());
        }
    }

    private void finish(Underway exchange) {
        try (var _ = calls.enter()) {
            while (!exchange.requests.isEmpty()) {
                await(exchange.requests.getFirst());
                exchange.requests.removeFirst();
            }
            if (exchanges.remove(exchange)) {
                calls.complete();
            }
        }
    }

    private MemorySegment newRequest() {
        return spareRequests.isEmpty() ? Arena.global().allocate(JAVA_LONG) : spareRequests.pop();
    }

    private void await(MemorySegment request) {
        Backoff backoff = new Backoff();
        while (!channel.isDone(request)) {
            if (backoff.pause()) {
                shutdown.abortIfAbandoned();
            }
        }
        spareRequests.push(request);
    }
}
