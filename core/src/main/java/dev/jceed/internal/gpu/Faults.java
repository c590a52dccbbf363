package dev.jceed.internal.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Carries the faults of queued physics to the vectors that were computed from it.
 *
 * <p>An apply that can fail gets a word of pinned memory, at its ticket's place in the queue's ring. Until it has run,
 * each vector that depends on it has that place's bit among its doubts. Physics that cannot fail costs nothing here.
 */
final class Faults {
    /** An operator whose physics can fail, with the text for each fault code from 1. Equal only to itself. */
    static final class Source {
        private final String label;
        private final List<String> descriptions;
        private final Failure.Kind kind;

        Source(String label, List<String> descriptions, Failure.Kind kind) {
            this.label = label;
            this.descriptions = descriptions;
            this.kind = kind;
        }
    }

    private record Site(Source source, int code) {}

    private final WorkQueue queue;
    private final MemorySegment codes;
    private final long[] tickets = new long[WorkQueue.DEPTH];
    private final @Nullable Source[] sources = new Source[WorkQueue.DEPTH];

    /** By place, the doubts about that work's inputs. */
    private final long[] upstream = new long[WorkQueue.DEPTH];

    private final List<GpuStorage> doubtful = new ArrayList<>();

    /** The latest failure at each site, oldest first. A fault that repeats before anyone has seen it counts once. */
    private final Map<Site, Failure> failures = new LinkedHashMap<>();

    private long pending;

    /** The pending work that reads the wreck of a failure. A fault of its own only follows from that one. */
    private long spoiled;

    Faults(Gpu gpu, WorkQueue queue, Scope scope) {
        this.queue = queue;
        codes = gpu.allocatePinned((long) WorkQueue.DEPTH * Integer.BYTES, scope);
    }

    /** Clears the word of the next ticket, waiting for its previous user if need be. */
    void claimNext() {
        int place = WorkQueue.place(queue.issued() + 1);
        if ((pending & 1L << place) != 0) {
            queue.await(tickets[place]);
            collect();
        }
        codes.setAtIndex(JAVA_INT, place, 0);
    }

    /** The address of the next ticket's word. */
    long nextAddress() {
        return codes.address() + (long) WorkQueue.place(queue.issued() + 1) * Integer.BYTES;
    }

    /** Notes that a ticket's work can fail, with what is doubted and known of its inputs, and returns its bit. */
    long expect(long ticket, Source source, long inputDoubts, @Nullable Failure inputFailure) {
        int place = WorkQueue.place(ticket);
        long bit = 1L << place;
        tickets[place] = ticket;
        sources[place] = source;
        upstream[place] = inputDoubts;
        pending |= bit;
        spoiled = inputFailure == null ? spoiled & ~bit : spoiled | bit;
        return bit;
    }

    /** Replaces a vector's doubts. */
    void setDoubts(GpuStorage vector, long doubts) {
        if (vector.doubts == 0 && doubts != 0) {
            doubtful.add(vector);
        } else if (vector.doubts != 0 && doubts == 0) {
            doubtful.remove(vector);
        }
        vector.doubts = doubts;
    }

    /** Reads the words of the work that has run, and turns each doubt about it into a failure or drops it. */
    void collect() {
        for (int place = oldestFinished(); place >= 0; place = oldestFinished()) {
            resolve(place);
        }
    }

    /** The place of the oldest pending work that has run, or -1. */
    private int oldestFinished() {
        int oldest = -1;
        for (long left = pending; left != 0; left &= left - 1) {
            int place = Long.numberOfTrailingZeros(left);
            if (tickets[place] <= queue.completed() && (oldest < 0 || tickets[place] < tickets[oldest])) {
                oldest = place;
            }
        }
        return oldest;
    }

    private void resolve(int place) {
        long bit = 1L << place;
        Failure failure = (spoiled & bit) == 0 ? failureAt(place) : null;
        pending &= ~bit;
        sources[place] = null;
        for (int later = 0; later < upstream.length; later++) {
            if (failure != null && (upstream[later] & bit) != 0) {
                spoiled |= 1L << later;
            }
            upstream[later] &= ~bit;
        }
        for (int i = doubtful.size() - 1; i >= 0; i--) {
            GpuStorage vector = doubtful.get(i);
            if ((vector.doubts & bit) != 0) {
                vector.addFailure(failure);
                setDoubts(vector, vector.doubts & ~bit);
            }
        }
    }

    private @Nullable Failure failureAt(int place) {
        int code = codes.getAtIndex(JAVA_INT, place);
        if (code == 0) {
            return null;
        }
        Source source = requireNonNull(sources[place]);
        Site site = new Site(source, code);
        Failure earlier = failures.get(site);
        if (earlier != null && !earlier.isSeen()) {
            return earlier.repeatedAt(tickets[place]);
        }
        String message = source.label + " failed: " + source.descriptions.get(code - 1);
        Failure failure = new Failure(source.kind, message, null, tickets[place]);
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

    /** Forgets an operator whose work has all run, and throws its failures that nobody has seen. */
    void retire(Source source) {
        collect();
        drop(site -> site.source.equals(source));
    }

    private void drop(Predicate<Site> which) {
        Scope reports = new Scope();
        for (Site site : List.copyOf(failures.keySet()).reversed()) {
            if (which.test(site)) {
                reports.onClose(requireNonNull(failures.remove(site))::throwIfUnseen);
            }
        }
        reports.close();
    }
}
