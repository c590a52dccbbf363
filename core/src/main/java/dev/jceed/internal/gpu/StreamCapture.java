package dev.jceed.internal.gpu;

import dev.jceed.internal.backend.Command;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns commands' launches into a graph. It has streams and events of its own for that time: the queue may be on a stream
 * that cannot be captured, or that its owner is using, and ROCm leaves the streams of a failed capture unusable.
 */
final class StreamCapture {
    final MemorySegment stream;

    private final Gpu gpu;
    private final Scope temporary;
    private final Map<Integer, SideStreams> sideStreams = new HashMap<>();
    private long faultAddress;

    private StreamCapture(Gpu gpu, Scope temporary) {
        this.gpu = gpu;
        this.temporary = temporary;
        stream = gpu.createStream(temporary);
    }

    /** The executable graph of some commands, which lives until the scope closes. Nothing runs. */
    static MemorySegment capture(
            Gpu gpu, GpuQueue queue, List<Command> commands, MemorySegment faultWords, Scope scope) {
        Scope temporary = new Scope();
        scope.onClose(temporary::close);
        StreamCapture capture = new StreamCapture(gpu, temporary);
        MemorySegment graph =
                gpu.captureGraph(capture.stream, () -> capture.launch(queue, commands, faultWords), scope);
        temporary.close();
        return graph;
    }

    private void launch(GpuQueue queue, List<Command> commands, MemorySegment faultWords) {
        faultAddress = faultWords.address();
        queue.capture = this;
        try {
            for (Command command : commands) {
                command.launches().run();
                faultAddress += command.storesFaults() ? Integer.BYTES : 0;
            }
        } finally {
            queue.capture = null;
        }
    }

    /** Where the kernels of the command that is being captured store a fault code. */
    long faultAddress() {
        return faultAddress;
    }

    /** What takes the place of a composite's side streams. */
    SideStreams inPlaceOf(SideStreams own) {
        return sideStreams.computeIfAbsent(
                own.count(), count -> new SideStreams(gpu, count, _ -> gpu.createStream(temporary), temporary));
    }
}
