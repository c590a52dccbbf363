package dev.jceed.internal.fem.ranks;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jceed.internal.bindings.mpi.Mpi.Fold;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The ranks of an MPI run. A call allocates no native memory once its sizes have been seen. */
final class MpiCommunicator implements Communicator {
    private final MpiChannel channel;
    private final CallCounter calls;
    private final MpiShutdown shutdown;
    private final Deque<MemorySegment> spareRequests = new ArrayDeque<>();

    /** Keeps the collector from freeing bytes that MPI still uses, should the caller drop the exchange. */
    private final List<Transfer> transfers = new ArrayList<>();

    private MemorySegment in = MemorySegment.NULL;
    private MemorySegment out = MemorySegment.NULL;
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
        calls.enter();
        try {
            reserve(values.length);
            traffic = traffic.withReduction(values.length);
            for (int i = 0; i < values.length; i++) {
                in.setAtIndex(JAVA_LONG, i, encode(how, values[i]));
            }
            MemorySegment request = newRequest();
            calls.begin();
            channel.reduce(
                    in, out, values.length, how == Reduction.SUM ? Fold.SUM_OF_DOUBLES : Fold.MAX_OF_LONGS, request);
            await(request);
            calls.complete();
            for (int i = 0; i < values.length; i++) {
                values[i] = decode(how, out.getAtIndex(JAVA_LONG, i));
            }
        } finally {
            calls.exit();
        }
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
        calls.enter();
        try {
            reserve(values.length);
            MemorySegment.copy(values, 0, in, JAVA_LONG, 0, values.length);
            MemorySegment request = newRequest();
            calls.begin();
            channel.allToAll(in, out, request);
            await(request);
            calls.complete();
            return out.asSlice(0, (long) Long.BYTES * values.length).toArray(JAVA_LONG);
        } finally {
            calls.exit();
        }
    }

    @Override
    public Exchange start(List<Message> sends, List<Message> receives) {
        sends.forEach(this::check);
        receives.forEach(this::check);
        calls.enter();
        try {
            Transfer transfer = new Transfer(sends.size() + receives.size());
            transfers.add(transfer);
            traffic = traffic.withExchange(sends);
            calls.begin();
            // A message that finds its receive waiting is not copied on the way.
            for (Message message : receives) {
                channel.receive(message.bytes(), message.peer(), transfer.add(message));
            }
            for (Message message : sends) {
                channel.send(message.bytes(), message.peer(), transfer.add(message));
            }
            return transfer;
        } finally {
            calls.exit();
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

    private final class Transfer implements Exchange {
        private final List<Message> messages;
        private final Deque<MemorySegment> requests;

        Transfer(int count) {
            messages = new ArrayList<>(count);
            requests = new ArrayDeque<>(count);
        }

        MemorySegment add(Message message) {
            messages.add(message);
            requests.addLast(newRequest());
            return requests.getLast();
        }

        @Override
        public void finish() {
            calls.enter();
            try {
                while (!requests.isEmpty()) {
                    await(requests.getFirst());
                    requests.removeFirst();
                }
                if (transfers.remove(this)) {
                    calls.complete();
                }
            } finally {
                calls.exit();
            }
        }
    }

    private void reserve(int values) {
        if (in.address() == 0 || in.byteSize() < (long) Long.BYTES * values) {
            in = Arena.ofAuto().allocate(JAVA_DOUBLE, Math.max(values, 16));
            out = Arena.ofAuto().allocate(JAVA_DOUBLE, Math.max(values, 16));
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
