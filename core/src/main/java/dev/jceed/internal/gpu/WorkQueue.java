package dev.jceed.internal.gpu;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.driver.Driver;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The stream on which a context's work runs in order. Each piece of work gets a ticket and an event, so that a wait for
 * one vector is a wait for its ticket and for nothing queued after it.
 *
 * <p>The events are a ring. A ticket that has lost its event waits for the oldest that still has one.
 */
public final class WorkQueue {
    /** The size of the ring, and the bits of a {@code long}, in which {@link Faults} keeps sets of its places. */
    static final int DEPTH = Long.SIZE;

    static final Failure.Kind DEVICE_FAILURE =
            (message, cause) -> cause == null ? new DeviceException(message) : new DeviceException(message, cause);

    private final Gpu gpu;
    private final Driver driver;
    private final MemorySegment ownStream;
    private final MemorySegment handover;
    private final MemorySegment[] events = new MemorySegment[DEPTH];
    private final String[] labels = new String[DEPTH];
    private final long[] recordedOn = new long[DEPTH];
    private MemorySegment stream;
    private long issued;
    private long completed;
    private @Nullable Failure fatal;

    WorkQueue(Gpu gpu, Scope scope) {
        this.gpu = gpu;
        driver = gpu.driver();
        ownStream = gpu.createStream(scope);
        stream = ownStream;
        handover = gpu.createEvent(scope);
        for (int i = 0; i < DEPTH; i++) {
            events[i] = gpu.createEvent(scope);
        }
    }

    static int place(long ticket) {
        return (int) (ticket % DEPTH);
    }

    MemorySegment stream() {
        return stream;
    }

    /** The newest ticket. */
    public long issued() {
        return issued;
    }

    /** The newest ticket that is known to have run. */
    long completed() {
        return completed;
    }

    /** Whether the device has had a fatal error. */
    boolean isLost() {
        return fatal != null;
    }

    /** Throws the device's fatal error, if it has had one. */
    void checkUsable() {
        if (fatal != null) {
            throw fatal.report();
        }
    }

    /** Gives a ticket to what was put on the stream since the last one. */
    long submit(String label) {
        driver.recordEvent(events[place(issued + 1)], stream);
        issued++;
        labels[place(issued)] = label;
        recordedOn[place(issued)] = stream.address();
        return issued;
    }

    /** After a call failed on the way to a ticket: waits for what was queued without one, and names the failure. */
    Failure abandon(String label, DeviceException cause) {
        drain(label, cause);
        return fatal != null
                ? fatal
                : new Failure(DEVICE_FAILURE, label + " failed: " + cause.getMessage(), cause, issued);
    }

    /** Waits until a ticket's work has run, and throws if it never will. */
    void await(long ticket) {
        reach(ticket);
        if (ticket > completed) {
            checkUsable();
        }
    }

    /** As {@link #await}, before a release: a fatal error is thrown only if nobody has seen it. */
    public void settle(long ticket) {
        reach(ticket);
        if (ticket > completed && fatal != null) {
            fatal.throwIfUnseen();
        }
    }

    /** Waits for all work, before something that it may use is released. */
    public void settle() {
        settle(issued);
    }

    private void reach(long ticket) {
        if (ticket <= completed || fatal != null) {
            return;
        }
        long target = withEvent(ticket);
        try {
            driver.awaitEvent(events[place(target)]);
            completed = target;
        } catch (DeviceException e) {
            String label = labels[place(target)];
            drain(label, e);
            if (fatal == null) {
                throw new DeviceException("waiting for " + label + " failed: " + e.getMessage(), e);
            }
        }
    }

    private long withEvent(long ticket) {
        return Math.max(ticket, issued - DEPTH + 1);
    }

    /** A second wait tells a call that failed from a device that has. */
    private void drain(String label, DeviceException cause) {
        try {
            driver.awaitStream(stream);
            completed = issued;
        } catch (DeviceException again) {
            lose(label, cause);
        }
    }

    /** Waits for another stream. If this throws, the stream is idle or the device is lost. */
    public void awaitOther(MemorySegment other, String label) {
        try {
            driver.awaitStream(other);
        } catch (DeviceException e) {
            throw abandonOther(other, "the wait for " + label, e);
        }
    }

    /** After a call on another stream failed: waits for that stream, and returns what to throw. */
    RuntimeException abandonOther(MemorySegment other, String label, DeviceException cause) {
        try {
            driver.awaitStream(other);
        } catch (DeviceException again) {
            lose(label, cause);
            checkUsable();
        }
        return new DeviceException(label + " failed: " + cause.getMessage(), cause);
    }

    /** As {@link #awaitOther}, before a release: it does not repeat a fatal error. */
    public void settleOther(MemorySegment other, String label) {
        if (fatal == null) {
            awaitOther(other, label);
        }
    }

    private void lose(String label, DeviceException cause) {
        if (fatal == null) {
            Set<String> unfinished = new LinkedHashSet<>();
            for (long ticket = withEvent(completed + 1); ticket <= issued; ticket++) {
                unfinished.add(labels[place(ticket)]);
            }
            unfinished.add(label);
            String message = "the device failed during " + String.join(" or ", unfinished)
                    + ", and can only be closed: " + cause.getMessage();
            fatal = new Failure(DEVICE_FAILURE, message, cause, completed + 1);
            gpu.markLost();
        }
    }

    /** Holds later work back until another stream has run what it holds now, and returns a ticket for that. */
    long follow(MemorySegment other, String label) {
        checkUsable();
        order(stream, other);
        return submit(label);
    }

    /** Holds another stream's later work back until a ticket's work has run. */
    void precede(MemorySegment other, long ticket) {
        if (fatal == null && ticket > completed && other.address() != stream.address()) {
            driver.orderAfter(other, events[place(withEvent(ticket))]);
        }
    }

    /** Moves the queue to another stream, behind the work so far. */
    public void moveTo(MemorySegment other) {
        checkUsable();
        order(other, stream);
        stream = other;
    }

    /**
     * Forgets a stream that is idle and about to go, and returns to the queue's own if it runs on that one. Its tickets
     * count as done, since a wait for their events would make ROCm read the destroyed stream.
     */
    public void leave(MemorySegment other) {
        for (long ticket = withEvent(completed + 1); fatal == null && ticket <= issued; ticket++) {
            if (recordedOn[place(ticket)] == other.address()) {
                completed = ticket;
            }
        }
        if (stream.address() == other.address()) {
            stream = ownStream;
            completed = fatal == null ? issued : completed;
        }
    }

    private void order(MemorySegment later, MemorySegment earlier) {
        if (later.address() != earlier.address()) {
            driver.recordEvent(handover, earlier);
            driver.orderAfter(later, handover);
        }
    }
}
