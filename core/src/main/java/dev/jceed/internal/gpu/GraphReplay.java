package dev.jceed.internal.gpu;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.backend.Command;
import dev.jceed.internal.backend.QueueResource;
import dev.jceed.internal.backend.Resubmission;
import dev.jceed.internal.lifetime.Scope;
import java.lang.System.Logger.Level;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Submits the same commands many times, as a graph where it can.
 *
 * <p>A graph holds its kernels' arguments, and so serves only while each {@link QueueResource#argumentState} is what it
 * was. It is captured when the commands have just been launched one by one in the same state. By then all kernels are
 * loaded and tuned, and a caller who changes a parameter before every replay never pays for a capture.
 */
final class GraphReplay implements Resubmission {
    /** A graph that is replaced after fewer launches is taken to have cost more than it saved. */
    private static final int WORTHWHILE_LAUNCHES = 8;

    private final Gpu gpu;
    private final GpuQueue queue;
    private final List<Command> commands;
    private final QueueResource[] resources;

    /** The resources' states now, at the last submission, and in the graph. */
    private final long[] present;

    private final long[] previous;
    private final long[] inGraph;

    /** How many submissions in a row have launched one by one in the previous state, and how many a capture waits for. */
    private int streak;

    private int neededStreak = 1;

    private boolean captureFailed;
    private boolean usedGraph;
    private @Nullable CapturedGraph graph;
    private long graphLaunches;
    private Scope graphScope = new Scope();

    GraphReplay(Gpu gpu, GpuQueue queue, List<Command> commands, Scope scope) {
        this.gpu = gpu;
        this.queue = queue;
        this.commands = commands;
        resources = commands.stream()
                .flatMap(command -> command.resources().stream())
                .distinct()
                .toArray(QueueResource[]::new);
        present = new long[resources.length];
        previous = new long[resources.length];
        inGraph = new long[resources.length];
        queue.replays.add(this);
        scope.onClose(() -> queue.replays.remove(this));
        scope.onClose(this::releaseGraph);
    }

    @Override
    public void submit() {
        queue.checkUsable();
        for (int i = 0; i < resources.length; i++) {
            present[i] = resources[i].argumentState();
        }
        int launched = Arrays.equals(present, previous) ? streak : 0;
        System.arraycopy(present, 0, previous, 0, present.length);
        streak = 0;
        if (launched >= neededStreak && !captureFailed) {
            capture();
        }
        CapturedGraph fitting = Arrays.equals(present, inGraph) ? graph : null;
        usedGraph = fitting != null;
        if (fitting != null) {
            graphLaunches++;
            queue.submit(fitting);
        } else {
            queue.submit(commands);
            streak = Math.min(launched + 1, neededStreak);
        }
    }

    @Override
    public boolean usedGraph() {
        return usedGraph;
    }

    /** A capture runs nothing, so its failure costs only speed. Another thread's wait for the whole device can cause one. */
    private void capture() {
        if (graph != null) {
            neededStreak = graphLaunches < WORTHWHILE_LAUNCHES ? Math.min(2 * neededStreak, WORTHWHILE_LAUNCHES) : 1;
        }
        releaseGraph();
        graphLaunches = 0;
        try {
            graphScope = Scope.build(scope -> {
                graph = new CapturedGraph(gpu, queue, commands, scope);
                return scope;
            });
            System.arraycopy(present, 0, inGraph, 0, present.length);
        } catch (DeviceException e) {
            captureFailed = true;
            String warning = "a recording could not be captured as a graph, and will launch its kernels one by one: ";
            System.getLogger("dev.jceed").log(Level.WARNING, warning + e.getMessage());
        }
    }

    boolean uses(QueueResource resource) {
        return Arrays.asList(resources).contains(resource);
    }

    void releaseGraph() {
        graph = null;
        graphScope.close();
    }
}
