package dev.jceed.internal.gpu;

import static java.util.Objects.requireNonNull;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.lifetime.Pin;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one way in which kernels join the queue: name the vectors that they read and write, then {@link #run}. It hands
 * tickets and failures from inputs to outputs, and is reused so that nothing is allocated.
 */
final class Submission {
    private final WorkQueue queue;
    private final Faults faults;
    private final Pin pin = new Pin();
    private final Runnable task = this::submit;
    private final List<GpuStorage> inputs = new ArrayList<>();
    private final List<GpuStorage> outputs = new ArrayList<>();

    /** The outputs that are summed into, and so keep the failures that they had. */
    private final List<GpuStorage> kept = new ArrayList<>();

    private String label = "";
    private Faults.@Nullable Source source;
    private @Nullable Runnable launches;
    private boolean touchesLentMemory;

    Submission(WorkQueue queue, Faults faults) {
        this.queue = queue;
        this.faults = faults;
    }

    /** What an earlier part of the same work has overwritten brings no failure from before. */
    void reads(GpuStorage vector) {
        if (vector.writers == 0 || kept.contains(vector)) {
            inputs.add(vector);
        }
    }

    /** Of several writers, the first decides whether the vector keeps what it held. */
    void writes(GpuStorage vector, boolean keeps) {
        if (vector.writers++ == 0) {
            outputs.add(vector);
            if (keeps) {
                kept.add(vector);
            }
        }
    }

    /**
     * Runs {@code work}, which puts kernels on the queue's stream, and returns its ticket. If they touch lent host
     * memory, that cannot be closed meanwhile, and they have finished when this returns.
     *
     * @param physics null if the kernels cannot fail
     */
    long run(String name, Faults.@Nullable Source physics, Runnable work) {
        try {
            queue.checkUsable();
            if (physics != null) {
                faults.claimNext();
            }
            label = name;
            source = physics;
            launches = work;
            pinLent(inputs);
            pinLent(outputs);
            pin.run(task);
            return queue.issued();
        } finally {
            for (int i = 0; i < outputs.size(); i++) {
                outputs.get(i).writers = 0;
            }
            inputs.clear();
            outputs.clear();
            kept.clear();
            source = null;
            launches = null;
            touchesLentMemory = false;
        }
    }

    private void pinLent(List<GpuStorage> vectors) {
        for (int i = 0; i < vectors.size(); i++) {
            MemorySegment lent = vectors.get(i).lentInPlace();
            if (lent != null) {
                pin.add(lent);
                touchesLentMemory = true;
            }
        }
    }

    private void submit() {
        long ticket;
        try {
            requireNonNull(launches).run();
            ticket = queue.submit(label);
        } catch (DeviceException e) {
            Failure failure = queue.abandon(label, e);
            outputs.forEach(output -> output.markWritten(failure));
            throw failure.report();
        }
        long doubts = 0;
        Failure failure = null;
        for (int i = 0; i < inputs.size(); i++) {
            GpuStorage input = inputs.get(i);
            input.lastUse = ticket;
            doubts |= input.doubts;
            failure = Failure.first(failure, input.failure());
        }
        if (source != null) {
            doubts |= faults.expect(ticket, source, doubts, failure);
        }
        for (int i = 0; i < outputs.size(); i++) {
            GpuStorage output = outputs.get(i);
            boolean keeps = kept.contains(output);
            long allDoubts = keeps ? doubts | output.doubts : doubts;
            output.markWritten(keeps ? Failure.first(failure, output.failure()) : failure);
            faults.setDoubts(output, allDoubts);
            output.lastUse = ticket;
            output.lastWrite = ticket;
        }
        if (touchesLentMemory) {
            queue.await(ticket);
        }
    }
}
