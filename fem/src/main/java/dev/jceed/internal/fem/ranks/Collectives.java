package dev.jceed.internal.fem.ranks;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Collective operations on top of a {@link Communicator}, whose rules hold here too. */
public record Collectives(Communicator wire) {
    public static final Collectives ALONE = new Collectives(SerialCommunicator.RANK);

    /** Whether this thread is in {@link #checking}, where each rank calls a user's function at different points. */
    private static final ThreadLocal<Boolean> APART = ThreadLocal.withInitial(() -> false);

    /** Reads or writes files. */
    public interface FileWork {
        void run() throws IOException;
    }

    /** Work that may fail on some ranks only. */
    public interface Attempt<T, E extends Exception> {
        T run() throws E;
    }

    /** The communicator. It throws during rank-local work (see {@link #isApart}), where a collective call would mismatch. */
    @Override
    public Communicator wire() {
        if (isApart()) {
            throw new IllegalArgumentException("each of the " + size() + " ranks calls a function at points of its own,"
                    + " so the function cannot make a call that needs them all, such as a field's max() or integral()."
                    + " Make that call beforehand");
        }
        return wire;
    }

    /** Whether there are other ranks, and this thread is doing rank-local work inside {@link #checking}. */
    public boolean isApart() {
        return !isAlone() && APART.get();
    }

    public int rank() {
        return wire.rank();
    }

    public int size() {
        return wire.size();
    }

    public boolean isAlone() {
        return wire.size() == 1;
    }

    /** The sum over the ranks, in place. */
    public double[] sum(double[] values) {
        wire().reduce(Communicator.Reduction.SUM, values);
        return values;
    }

    /** The maximum over the ranks, in place, with NaN wherever any rank has one. */
    public double[] max(double[] values) {
        wire().reduce(Communicator.Reduction.MAX, values);
        return values;
    }

    public double[] min(double[] values) {
        wire().reduce(Communicator.Reduction.MIN, values);
        return values;
    }

    public double sum(double value) {
        return sum(new double[] {value})[0];
    }

    public double max(double value) {
        return max(new double[] {value})[0];
    }

    public double min(double value) {
        return min(new double[] {value})[0];
    }

    /** The sum of counts, which is exact up to 2^53. */
    public long count(long here) {
        return (long) sum((double) here);
    }

    public boolean any(boolean here) {
        return count(here ? 1 : 0) > 0;
    }

    public boolean all(boolean here) {
        return !any(!here);
    }

    /** Whether all ranks give the same number, such as a hash. */
    public boolean same(int here) {
        double[] ends = max(new double[] {here, -(double) here});
        return ends[0] == -ends[1];
    }

    /** The exclusive prefix sum: the sum of the counts of all lower ranks. */
    public long before(long here) {
        long[] same = new long[size()];
        Arrays.fill(same, here);
        return Arrays.stream(wire().allToAll(same), 0, rank()).sum();
    }

    /** The lowest rank on which something holds, or -1. */
    public int first(boolean here) {
        int lowest = (int) min(here ? rank() : size());
        return lowest < size() ? lowest : -1;
    }

    /** Broadcasts the value of the lowest rank that has one. */
    public Optional<double[]> firstOf(Optional<double[]> here) {
        return firstWords(here.map(Collectives::bits)).map(Collectives::doubles);
    }

    /** As {@link #firstOf}. */
    public Optional<String> firstText(Optional<String> here) {
        return firstWords(here.map(text -> text.chars().asLongStream().toArray()))
                .map(words -> new String(
                        Arrays.stream(words).mapToInt(word -> (int) word).toArray(), 0, words.length));
    }

    private Optional<long[]> firstWords(Optional<long[]> here) {
        int source = first(here.isPresent());
        return source < 0 ? Optional.empty() : Optional.of(join(source == rank() ? here.orElseThrow() : new long[0]));
    }

    /** On rank 0, the arrays of all ranks, one after another. The others get none. */
    public long[] gather(long[] here) {
        return Arrays.stream(exchange(to -> to == 0 ? here : new long[0]))
                .flatMapToLong(Arrays::stream)
                .toArray();
    }

    /** An all-gather: the arrays of all ranks, one after another. */
    public long[] join(long[] here) {
        return Arrays.stream(exchange(_ -> here)).flatMapToLong(Arrays::stream).toArray();
    }

    /** An all-to-all: sends each rank its array, and returns the array received from each. */
    public long[][] exchange(IntFunction<long[]> toRank) {
        long[][] outgoing = IntStream.range(0, size()).mapToObj(toRank).toArray(long[][]::new);
        long[] lengths = wire().allToAll(
                        Arrays.stream(outgoing).mapToLong(words -> words.length).toArray());
        long[][] incoming = new long[size()][0];
        incoming[rank()] = outgoing[rank()];
        try (Arena arena = Arena.ofConfined()) {
            IdentityHashMap<long[], MemorySegment> copies = new IdentityHashMap<>();
            List<Communicator.Message> sends = new ArrayList<>();
            List<Communicator.Message> receives = new ArrayList<>();
            for (int peer = 0; peer < size(); peer++) {
                if (peer != rank() && outgoing[peer].length > 0) {
                    sends.add(new Communicator.Message(
                            peer,
                            copies.computeIfAbsent(outgoing[peer], words -> arena.allocateFrom(JAVA_LONG, words))));
                }
                if (peer != rank() && lengths[peer] > 0) {
                    receives.add(new Communicator.Message(peer, arena.allocate(JAVA_LONG, lengths[peer])));
                }
            }
            wire.start(sends, receives).finish();
            receives.forEach(
                    message -> incoming[message.peer()] = message.bytes().toArray(JAVA_LONG));
        }
        return incoming;
    }

    public static long[] bits(double[] values) {
        return Arrays.stream(values).mapToLong(Double::doubleToRawLongBits).toArray();
    }

    public static double[] doubles(long[] bits) {
        return Arrays.stream(bits).mapToDouble(Double::longBitsToDouble).toArray();
    }

    /** Runs rank-local work. If it throws {@link IllegalArgumentException} on any rank, that is thrown on all. */
    public <T> T checking(Supplier<T> work) {
        if (isAlone() || isApart()) {
            return work.get();
        }
        return agreeing(IllegalArgumentException.class, IllegalArgumentException::new, () -> {
            APART.set(true);
            try {
                return work.get();
            } finally {
                APART.remove();
            }
        });
    }

    /** As {@link #checking}, for a failure to read or write. */
    public void withFiles(FileWork work) throws IOException {
        agreeing(IOException.class, IOException::new, () -> {
            work.run();
            return true;
        });
    }

    /** Runs file work on rank 0, while the others wait. */
    public void onFirst(FileWork work) throws IOException {
        withFiles(rank() == 0 ? work : () -> {});
    }

    /** Runs rank-local work. If it throws one kind of exception on any rank, it does on all, with the first message. */
    public <T, E extends Exception> T agreeing(Class<E> kind, Function<String, E> remake, Attempt<T, E> work) throws E {
        if (isAlone()) {
            return work.run();
        }
        T result;
        try {
            result = work.run();
        } catch (Exception failure) {
            if (kind.isInstance(failure)) {
                String here = String.valueOf(failure.getMessage());
                String first = firstText(Optional.of(here)).orElseThrow();
                if (!first.equals(here)) {
                    throw remake.apply(first);
                }
            }
            throw failure;
        }
        Optional<String> elsewhere = firstText(Optional.empty());
        if (elsewhere.isPresent()) {
            throw remake.apply(elsewhere.get());
        }
        return result;
    }
}
