package dev.jceed.internal.backend;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the queued commands whose physics can fail, until the host knows whether it did.
 *
 * <p>Each such command has one of 64 slots, with a word of memory in which its kernels store a fault code. A set of
 * slots is the bits of a {@code long}. Until the word has been read, every vector that is computed from the command has
 * the slot among its {@link Storage#pendingFaults}. Physics that cannot fail costs nothing here. A command of a {@link
 * Graph} brings its own word.
 */
public final class PendingFaults {
    private static final int SLOTS = Long.SIZE;
    public static final long BYTES = (long) SLOTS * Integer.BYTES;

    private record FaultSite(FaultSource source, int code) {}

    private final CommandQueue queue;
    private final MemorySegment words;
    private final long[] tickets = new long[SLOTS];
    private final @Nullable FaultSource[] sources = new FaultSource[SLOTS];

    /** For each slot, the memory that has its command's word, and the word's index there. */
    private final MemorySegment[] memories = new MemorySegment[SLOTS];

    private final int[] indices = new int[SLOTS];

    /** For each slot, the pending faults of its command's inputs. */
    private final long[] upstream = new long[SLOTS];

    /** The vectors that have pending faults. */
    private final List<Storage> dependents = new ArrayList<>();

    /** The latest failure at each site, oldest first. A fault that repeats before anyone has seen it counts once. */
    private final Map<FaultSite, Failure> failures = new LinkedHashMap<>();

    private long occupied;
    private int reserved;

    /** The slots whose commands read the output of a failed command. Their own faults are mere consequences. */
    private long failedInputs;

    PendingFaults(CommandQueue queue, MemorySegment words) {
        this.queue = queue;
        this.words = words;
    }

    /** Chooses a slot for the next command and clears its word. If none is free, it waits for the oldest. */
    void reserve() {
        chooseSlot();
        memories[reserved] = words;
        indices[reserved] = reserved;
        words.setAtIndex(JAVA_INT, reserved, 0);
    }

    /** As {@link #reserve()}, for a command that has been launched with a word of its own. */
    void reserve(MemorySegment memory, int index) {
        chooseSlot();
        memories[reserved] = memory;
        indices[reserved] = index;
    }

    private void chooseSlot() {
        if (Long.bitCount(occupied) == SLOTS) {
            queue.await(tickets[oldest()]);
            collect();
        }
        reserved = Long.numberOfTrailingZeros(~occupied);
    }

    long reservedAddress() {
        return words.address() + (long) reserved * Integer.BYTES;
    }

    /** Gives the reserved slot to a command that has been launched, and returns the slot's bit. */
    long expect(long ticket, FaultSource source, long inputFaults, boolean inputFailed) {
        long bit = 1L << reserved;
        tickets[reserved] = ticket;
        sources[reserved] = source;
        upstream[reserved] = inputFaults;
        occupied |= bit;
        failedInputs = inputFailed ? failedInputs | bit : failedInputs & ~bit;
        return bit;
    }

    /** Replaces a vector's pending faults. */
    void set(Storage vector, long slots) {
        if (vector.pendingFaults == 0 && slots != 0) {
            dependents.add(vector);
        } else if (vector.pendingFaults != 0 && slots == 0) {
            dependents.remove(vector);
        }
        vector.pendingFaults = slots;
    }

    /** Reads the words of the commands that have run, and gives each failure to the vectors that depend on it. */
    void collect() {
        for (int slot = oldest(); slot >= 0 && tickets[slot] <= queue.completed(); slot = oldest()) {
            resolve(slot);
        }
    }

    /** The occupied slot with the lowest ticket, or -1. */
    private int oldest() {
        int oldest = -1;
        for (long left = occupied; left != 0; left &= left - 1) {
            int slot = Long.numberOfTrailingZeros(left);
            if (oldest < 0 || tickets[slot] < tickets[oldest]) {
                oldest = slot;
            }
        }
        return oldest;
    }

    private void resolve(int slot) {
        long bit = 1L << slot;
        Failure failure = (failedInputs & bit) == 0 ? failureIn(slot) : null;
        occupied &= ~bit;
        sources[slot] = null;
        for (int later = 0; later < SLOTS; later++) {
            if (failure != null && (upstream[later] & bit) != 0) {
                failedInputs |= 1L << later;
            }
            upstream[later] &= ~bit;
        }
        for (int i = dependents.size() - 1; i >= 0; i--) {
            Storage vector = dependents.get(i);
            if ((vector.pendingFaults & bit) != 0) {
                vector.addFailure(failure);
                set(vector, vector.pendingFaults & ~bit);
            }
        }
    }

    private @Nullable Failure failureIn(int slot) {
        int code = memories[slot].getAtIndex(JAVA_INT, indices[slot]);
        if (code == 0) {
            return null;
        }
        FaultSource source = requireNonNull(sources[slot]);
        FaultSite site = new FaultSite(source, code);
        Failure earlier = failures.get(site);
        if (earlier != null && !earlier.isSeen()) {
            return earlier.repeatedAt(tickets[slot]);
        }
        Failure failure = source.failure(source.codes.get(code - 1), null, tickets[slot]);
        failures.remove(site);
        failures.put(site, failure);
        return failure;
    }

    /** Throws the first failure that nobody has seen, with the others suppressed. */
    void throwUnseen() {
        collect();
        if (!failures.isEmpty()) {
            drop(_ -> true);
        }
    }

    void retire(FaultSource source) {
        collect();
        drop(site -> site.source.equals(source));
    }

    private void drop(Predicate<FaultSite> which) {
        Scope reports = new Scope();
        for (FaultSite site : List.copyOf(failures.keySet()).reversed()) {
            if (which.test(site)) {
                reports.onClose(requireNonNull(failures.remove(site))::throwIfUnseen);
            }
        }
        reports.close();
    }
}
