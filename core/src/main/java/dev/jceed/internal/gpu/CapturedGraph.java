package dev.jceed.internal.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.jceed.internal.backend.Command;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.backend.Graph;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A CUDA or HIP graph of some commands, with the arguments that their launches had when it was made. */
final class CapturedGraph implements Graph {
    private final GpuQueue queue;
    private final List<Command> commands;
    private final MemorySegment executable;

    /** Their addresses are in the graph, so every launch has the same words. */
    private final MemorySegment faultWords;

    private final int faultCount;

    /** The ticket of the last launch's last command. */
    private long lastTicket;

    CapturedGraph(Gpu gpu, GpuQueue queue, List<Command> commands, Scope scope) {
        this.queue = queue;
        this.commands = commands;
        faultCount = (int) commands.stream().filter(Command::storesFaults).count();
        faultWords =
                faultCount == 0 ? MemorySegment.NULL : gpu.allocatePinned((long) faultCount * Integer.BYTES, scope);
        executable = StreamCapture.capture(gpu, queue, commands, faultWords, scope);
        scope.onClose(queue::collectFaults);
        scope.onClose(() -> queue.awaitBeforeRelease(lastTicket));
    }

    @Override
    public List<Command> commands() {
        return commands;
    }

    @Override
    public MemorySegment faultWords() {
        return faultWords;
    }

    @Override
    public @Nullable Failure launch() {
        if (faultCount > 0) {
            // The host must have read what the last launch stored.
            queue.await(lastTicket);
            queue.collectFaults();
            for (int i = 0; i < faultCount; i++) {
                faultWords.setAtIndex(JAVA_INT, i, 0);
            }
        }
        lastTicket = queue.issued() + commands.size();
        return queue.launchGraph(executable, commands);
    }
}
