package dev.jceed.internal.gpu;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.backend.Composition;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.driver.Driver;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Queues some operators as one piece of work. They run in order on the queue's stream, or side by side in lanes: that
 * stream and a few of the composition's own, which leave it and join it again by events.
 */
final class GpuComposition implements Composition {
    private static final Storage[][] NO_VECTORS = {};

    private final GpuBackend backend;
    private final Driver driver;
    private final String label;
    private final GpuOperator[] parts;
    private final int[] lanes;
    private final int[] faultBases;
    private final Faults.@Nullable Source faultSource;

    /** For each lane but the first. */
    private final MemorySegment[] streams;

    /** The first is recorded where the lanes part, and each other where its lane ends. */
    private final MemorySegment[] events;

    private final Runnable work = this::launch;
    private final Runnable launches;
    private Storage[][] vectors = NO_VECTORS;
    private boolean[][] keeps = {};
    private long lastTicket;

    /** {@code faults} are those of the parts, one after the other. */
    GpuComposition(
            GpuBackend backend,
            String label,
            List<GpuOperator> parts,
            List<String> faults,
            int mostLanes,
            Scope scope) {
        this.backend = backend;
        this.label = label;
        this.parts = parts.toArray(GpuOperator[]::new);
        driver = backend.gpu.driver();

        // A part that is listed twice keeps to one lane, since it has one set of scratch vectors.
        List<GpuOperator> distinct = parts.stream().distinct().toList();
        int count = Math.min(mostLanes, distinct.size());
        lanes = parts.stream().mapToInt(part -> distinct.indexOf(part) % count).toArray();
        streams = new MemorySegment[count - 1];
        events = new MemorySegment[count == 1 ? 0 : count];
        Arrays.setAll(streams, _ -> backend.gpu.createStream(scope));
        Arrays.setAll(events, _ -> backend.gpu.createEvent(scope));
        launches = count == 1 ? this::launchInOrder : this::launchSideBySide;

        faultBases = new int[parts.size()];
        for (int i = 1; i < faultBases.length; i++) {
            faultBases[i] = faultBases[i - 1] + parts.get(i - 1).faults.size();
        }
        Faults.Source source =
                faults.isEmpty() ? null : new Faults.Source(label, faults, parts.getFirst().physicsFailure);
        faultSource = source;
        if (source != null) {
            scope.onClose(() -> backend.faults.retire(source));
        }
        scope.onClose(() -> backend.queue.settle(lastTicket));
    }

    @Override
    public String schedule() {
        return streams.length == 0 ? "in order" : "side by side on " + (streams.length + 1) + " streams";
    }

    @Override
    public void apply(Storage[][] partVectors, boolean[][] partKeeps) {
        for (GpuOperator part : parts) {
            part.uploadParameters();
        }
        vectors = partVectors;
        keeps = partKeeps;
        for (int i = 0; i < parts.length; i++) {
            parts[i].enlist(vectors[i], keeps[i]);
        }
        try {
            backend.submission.run(label, faultSource, work);
        } finally {
            vectors = NO_VECTORS;
            lastTicket = backend.queue.issued();
            for (GpuOperator part : parts) {
                part.lastTicket = lastTicket;
            }
        }
    }

    /** Tuning needs the device alone, and blocks while it compiles. */
    private void launch() {
        for (GpuOperator part : parts) {
            if (part.isAboutToTune()) {
                launchInOrder();
                return;
            }
        }
        driver.batch(launches);
    }

    private void launchInOrder() {
        for (int i = 0; i < parts.length; i++) {
            parts[i].zeroOutputs(vectors[i], keeps[i]);
            parts[i].launch(backend.queue.stream(), vectors[i], keeps[i], faultBases[i]);
        }
    }

    private void launchSideBySide() {
        MemorySegment main = backend.queue.stream();
        for (int i = 0; i < parts.length; i++) {
            parts[i].zeroOutputs(vectors[i], keeps[i]);
        }
        driver.recordEvent(events[0], main);
        try {
            for (MemorySegment stream : streams) {
                driver.orderAfter(stream, events[0]);
            }
            for (int i = 0; i < parts.length; i++) {
                parts[i].launch(lanes[i] == 0 ? main : streams[lanes[i] - 1], vectors[i], keeps[i], faultBases[i]);
            }
            for (int i = 0; i < streams.length; i++) {
                driver.recordEvent(events[i + 1], streams[i]);
                driver.orderAfter(main, events[i + 1]);
            }
        } catch (DeviceException failure) {
            drainLanes(failure);
            throw failure;
        }
    }

    /** Lanes that never joined the queue must not outlast the call. */
    private void drainLanes(DeviceException failure) {
        for (MemorySegment stream : streams) {
            try {
                driver.awaitStream(stream);
            } catch (DeviceException later) {
                failure.addSuppressed(later);
            }
        }
    }
}
