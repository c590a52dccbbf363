package dev.jceed.internal.backend;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.jceed.internal.loop.Entries;
import dev.jceed.internal.loop.Join;
import dev.jceed.internal.loop.Loop;
import dev.jceed.internal.loop.LoopRunner;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Makes a command of each loop over vectors, and submits it. */
public final class Algebra {
    private final CommandQueue queue;
    private final LoopRunner runner;
    private final MemorySegment resultWord;
    private final Entries result = new Entries();

    /** {@code resultWord} holds a double that both the runner and the host can reach. */
    public Algebra(CommandQueue queue, LoopRunner runner, MemorySegment resultWord) {
        this.queue = queue;
        this.runner = runner;
        this.resultWord = resultWord;
        result.moveTo(resultWord.address());
    }

    /** Queues loops over the {@link Storage#entries} of some vectors. The lists are those of a {@link Command}. */
    public void submit(
            List<Storage> reads, List<Storage> overwrites, List<Storage> updates, Consumer<LoopRunner> loops) {
        submit("vector arithmetic", reads, overwrites, updates, loops);
    }

    private void submit(
            String label,
            List<Storage> reads,
            List<Storage> overwrites,
            List<Storage> updates,
            Consumer<LoopRunner> loops) {
        List<QueueResource> resources = new ArrayList<>(reads);
        resources.addAll(updates);
        resources.addAll(overwrites);
        int kept = resources.size() - overwrites.size();
        queue.submit(List.of(new Command(label, reads, overwrites, updates, resources, null, () -> {
            for (int i = 0; i < resources.size(); i++) {
                ((Storage) resources.get(i)).locateEntries(i < kept);
            }
            loops.accept(runner);
        })));
    }

    /** Waits for a reduction over the first vector's length, or throws the failure that an operand comes from. */
    public double reduce(Join join, Loop.EntryTerm term, List<Storage> reads, List<Storage> updates) {
        long length = reads.getFirst().length();
        submit(
                "a norm or a dot product",
                reads,
                List.of(),
                updates,
                loops -> loops.reduce(join, length, length, term, result, 0));
        queue.await(queue.issued());
        queue.faults.collect();
        Failure failure = null;
        for (Storage operand : reads) {
            failure = Failure.first(failure, operand.failure());
        }
        if (failure != null) {
            throw failure.report();
        }
        return resultWord.get(JAVA_DOUBLE, 0);
    }
}
