package dev.jceed.internal.gpu;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.backend.Command;
import dev.jceed.internal.backend.Composition;
import dev.jceed.internal.backend.FaultSource;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.driver.Driver;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one command of an apply. Its parts run in order on the queue's stream, or concurrently on that stream and a few
 * side streams.
 */
final class GpuComposition extends Composition {
    private final GpuQueue queue;
    private final Driver driver;
    private final String label;
    private final GpuOperator[] parts;
    private final FaultSource physics;

    /** For each part, 0 for the queue's stream, or 1 plus the index of its side stream. */
    private final int[] streamOfPart;

    /** Null if the parts run in order. */
    private final @Nullable SideStreams sideStreams;

    GpuComposition(GpuBackend backend, String label, List<GpuOperator> parts, int mostStreams, Scope scope) {
        this.label = label;
        this.parts = parts.toArray(GpuOperator[]::new);
        queue = backend.queue;
        driver = backend.gpu.driver();

        // A part that is listed twice keeps to one stream, since it has one set of scratch vectors.
        List<GpuOperator> distinct = parts.stream().distinct().toList();
        int count = Math.min(mostStreams, distinct.size());
        streamOfPart =
                parts.stream().mapToInt(part -> distinct.indexOf(part) % count).toArray();
        sideStreams =
                count == 1 ? null : new SideStreams(backend.gpu, count - 1, i -> backend.sideStream(i, scope), scope);

        List<String> faults =
                parts.stream().flatMap(part -> faultsOf(part, label)).toList();
        physics = new FaultSource(label, faults, parts.getFirst().physicsFailure);
        scope.onClose(() -> queue.retire(physics));
        scope.onClose(() -> queue.awaitBeforeRelease(lastUse()));
    }

    /** The message of a fault starts with the label of the whole, and names the part if that has another. */
    private static Stream<String> faultsOf(GpuOperator part, String label) {
        String prefix = part.plan.label().equals(label) ? "" : "in its part " + part.plan.label() + ", ";
        return part.faults().stream().map(fault -> prefix + fault);
    }

    @Override
    public String schedule() {
        return sideStreams == null ? super.schedule() : "side by side on " + (sideStreams.count() + 1) + " streams";
    }

    @Override
    protected void prepare() {
        for (GpuOperator part : parts) {
            part.uploadParameters();
        }
    }

    @Override
    protected List<Command> commands(Storage[][] vectors, boolean[][] keeps) {
        Command.Builder command = new Command.Builder().uses(this);
        for (int i = 0; i < parts.length; i++) {
            parts[i].declare(command, vectors[i], keeps[i]);
        }
        Bindings[] bindings = new Bindings[parts.length];
        int faultBase = 0;
        for (int i = 0; i < parts.length; i++) {
            bindings[i] = parts[i].bind(command, vectors[i], keeps[i], faultBase);
            faultBase += parts[i].faults().size();
        }
        SideStreams sides = sideStreams;
        Runnable batch = sides == null ? () -> launchInOrder(bindings) : () -> launchConcurrently(bindings, sides);
        return List.of(command.build(label, physics, () -> launch(bindings, batch)));
    }

    /** Tuning needs the device to itself. It also blocks while it compiles, which a batch must not do. */
    private void launch(Bindings[] bindings, Runnable batch) {
        for (GpuOperator part : parts) {
            if (part.isAboutToTune()) {
                launchInOrder(bindings);
                return;
            }
        }
        driver.batch(batch);
    }

    private void launchInOrder(Bindings[] bindings) {
        for (int i = 0; i < parts.length; i++) {
            parts[i].zeroOutputs(bindings[i]);
            parts[i].launch(queue.stream(), bindings[i]);
        }
    }

    private void launchConcurrently(Bindings[] bindings, SideStreams own) {
        StreamCapture capture = queue.capture;
        SideStreams sides = capture == null ? own : capture.inPlaceOf(own);
        MemorySegment main = queue.stream();
        for (int i = 0; i < parts.length; i++) {
            parts[i].zeroOutputs(bindings[i]);
        }
        try {
            sides.forkFrom(main);
            for (int i = 0; i < parts.length; i++) {
                parts[i].launch(streamOfPart[i] == 0 ? main : sides.get(streamOfPart[i] - 1), bindings[i]);
            }
            sides.join(main);
        } catch (DeviceException failure) {
            if (capture == null) {
                sides.drain(failure);
            }
            throw failure;
        }
    }
}
