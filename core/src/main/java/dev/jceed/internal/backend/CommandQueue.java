package dev.jceed.internal.backend;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.lifetime.Pin;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a context's commands in order, passes failures from their inputs to their outputs, and keeps lent memory alive
 * while they use it. A backend supplies only the way to launch a command and to wait for it.
 *
 * <p>Commands are numbered from 1 as they are submitted, and that number is a command's <i>ticket</i>. Submitting
 * allocates nothing, which is why the loops here use indices and not iterators.
 */
public abstract class CommandQueue {
    final PendingFaults faults;

    /** Takes the commands in the queue's place while a recording is made. */
    @Nullable
    Recorder recorder;

    private final Pin loans = new Pin();
    private final Consumer<List<Command>> runToCompletion = this::runToCompletion;
    private final Consumer<Graph> runGraphToCompletion = this::runToCompletion;
    private long issued;

    /** {@code faultWords} has {@link PendingFaults#BYTES} bytes that kernels can write, unless no physics has codes. */
    protected CommandQueue(MemorySegment faultWords) {
        faults = new PendingFaults(this, faultWords);
    }

    /**
     * Starts the command that will get the next ticket, and returns its failure if that is known at once.
     *
     * @param inputFailed whether an input is known to come from failed work, so that nobody can read the results
     */
    protected abstract @Nullable Failure launch(Command command, boolean inputFailed);

    /** The newest ticket whose command is known to have run, as have all before it. */
    protected abstract long completed();

    /** Waits until a ticket's command has run, and throws if it never will. */
    public abstract void await(long ticket);

    /** As {@link #await}, but it throws a fatal error of the device only if nobody has seen that yet. */
    public abstract void awaitBeforeRelease(long ticket);

    /** Throws the device's fatal error, if it has had one. */
    public void checkUsable() {}

    /** The recording that is being made, or null. */
    public final @Nullable Recorder recorder() {
        return recorder;
    }

    /** Prepares to submit the same commands many times, until the scope closes. */
    protected Resubmission repeated(List<Command> commands, Scope scope) {
        return () -> submit(commands);
    }

    /** The newest ticket. */
    public final long issued() {
        return issued;
    }

    protected final long issueTicket() {
        return ++issued;
    }

    /** Where the kernels of the command that is being launched store a fault code. */
    public long faultAddress() {
        return faults.reservedAddress();
    }

    /** Reads the fault words of the commands that are known to have run. */
    public final void collectFaults() {
        faults.collect();
    }

    /** Waits for all commands, and throws a failure that nobody has seen. */
    public final void finish() {
        await(issued);
        faults.throwUnseen();
    }

    /** Forgets physics whose commands have all run, and throws its failures that nobody has seen. */
    public final void retire(FaultSource physics) {
        faults.retire(physics);
    }

    /**
     * Queues commands, and throws the first failure that is known at once. A failure does not stop the later commands,
     * so no output is left stale. If they use lent host memory, it cannot be closed meanwhile, and they have run when
     * this returns. While a recording is made, they go to that and do not run.
     */
    public final void submit(List<Command> commands) {
        checkUsable();
        if (recorder != null) {
            recorder.addFixed(commands);
            return;
        }
        if (pinLoans(commands)) {
            loans.run(runToCompletion, commands);
        } else {
            run(commands, false);
        }
    }

    /** As {@link #submit(List)} of a graph's commands, with one launch for them all. */
    public final void submit(Graph graph) {
        checkUsable();
        if (pinLoans(graph.commands())) {
            loans.run(runGraphToCompletion, graph);
        } else {
            run(graph, false);
        }
    }

    /** Adds the lent host memory that the commands use to the pin, and returns whether there is any. */
    private boolean pinLoans(List<Command> commands) {
        for (int i = 0; i < commands.size(); i++) {
            List<QueueResource> resources = commands.get(i).resources();
            for (int j = 0, count = resources.size(); j < count; j++) {
                MemorySegment lent = resources.get(j).lentInPlace();
                if (lent != null) {
                    loans.add(lent);
                }
            }
        }
        return !loans.isEmpty();
    }

    private void runToCompletion(Graph graph) {
        run(graph, true);
    }

    private void runToCompletion(List<Command> commands) {
        run(commands, true);
    }

    private void run(List<Command> commands, boolean waits) {
        RuntimeException first = null;
        for (int i = 0; i < commands.size(); i++) {
            Failure failure = run(commands.get(i));
            RuntimeException reported = failure == null ? null : failure.report();
            first = first == null ? reported : first;
        }
        if (waits) {
            await(issued);
        }
        if (first != null) {
            throw first;
        }
    }

    private void run(Graph graph, boolean waits) {
        Failure own = graph.launch();
        List<Command> commands = graph.commands();
        int word = 0;
        for (int i = 0, count = commands.size(); i < count; i++) {
            Command command = commands.get(i);
            if (command.storesFaults()) {
                faults.reserve(graph.faultWords(), word++);
            }
            noteLaunched(command, inputFailure(command), own);
        }
        if (waits) {
            await(issued);
        }
        if (own != null) {
            throw own.report();
        }
    }

    /** Launches a command, and returns its own failure. */
    private @Nullable Failure run(Command command) {
        if (command.storesFaults()) {
            // This may wait and so find failures, which is why it comes before the inputs are looked at.
            faults.reserve();
        }
        Failure inherited = inputFailure(command);
        Failure own = launch(command, inherited != null);
        noteLaunched(command, inherited, own);
        return own;
    }

    private static @Nullable Failure inputFailure(Command command) {
        Failure first = null;
        List<Storage> reads = command.reads();
        for (int i = 0, count = reads.size(); i < count; i++) {
            first = Failure.first(first, reads.get(i).failure());
        }
        return first;
    }

    /** Gives a command the next ticket, and notes what its outputs now depend on. */
    private void noteLaunched(Command command, @Nullable Failure inherited, @Nullable Failure own) {
        long pendingFaults = 0;
        List<Storage> reads = command.reads();
        for (int i = 0, count = reads.size(); i < count; i++) {
            pendingFaults |= reads.get(i).pendingFaults;
        }
        long ticket = issueTicket();
        if (own == null && command.storesFaults()) {
            pendingFaults |= faults.expect(ticket, requireNonNull(command.physics()), pendingFaults, inherited != null);
        }

        Failure failure = Failure.first(inherited, own);
        List<Storage> overwrites = command.overwrites();
        for (int i = 0, count = overwrites.size(); i < count; i++) {
            overwrites.get(i).markQueued(ticket, failure, pendingFaults);
        }
        List<Storage> updates = command.updates();
        for (int i = 0, count = updates.size(); i < count; i++) {
            Storage output = updates.get(i);
            output.markQueued(ticket, Failure.first(failure, output.failure()), pendingFaults | output.pendingFaults);
        }
        List<QueueResource> resources = command.resources();
        for (int i = 0, count = resources.size(); i < count; i++) {
            resources.get(i).lastUse = ticket;
        }
    }
}
