package dev.jceed.internal.gpu;

import dev.jceed.internal.backend.Executable;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.gpu.source.Pipeline;
import dev.jceed.internal.gpu.source.WriteMode;
import dev.jceed.internal.lifetime.Scope;
import dev.jceed.internal.plan.OperatorPlan;
import dev.jceed.internal.plan.Slot;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An operator on a device: its loaded kernels, and the scratch vectors between them. */
final class GpuOperator implements Executable {
    final String label;
    final Failure.Kind physicsFailure;

    /** The text for each fault code from 1. */
    final List<String> faults;

    /** The ticket of the last apply, by itself or as a part. */
    long lastTicket;

    private final GpuBackend backend;
    private final Slot[] slots;
    private final boolean[] writtenOnce;
    private final Bindings bindings;
    private Loaded loaded;

    /** Null unless the next launch first times variants. */
    private @Nullable Tuning pending;

    // By itself it is the only part of a composition.
    private final GpuComposition alone;
    private final Storage[][] ownVectors = new Storage[1][];
    private final boolean[][] ownKeeps = new boolean[1][];

    /** Tuning replaces the kernels, so they have a scope of their own. */
    private record Loaded(Description description, List<LoadedKernel> kernels, int zeroedSlot, Scope scope) {}

    /** {@code tuning} is null without the option. */
    GpuOperator(
            GpuBackend backend,
            OperatorPlan plan,
            Pipeline pipeline,
            @Nullable Tuning tuning,
            Failure.Kind physicsFailure,
            Scope scope) {
        this.backend = backend;
        pending = tuning != null && tuning.isPending() ? tuning : null;
        this.physicsFailure = physicsFailure;
        label = plan.label();
        faults = plan.physics().program().faults();
        slots = plan.slots().toArray(Slot[]::new);
        writtenOnce = new boolean[slots.length];
        pipeline.writtenOnce().forEach(slot -> writtenOnce[slot] = true);
        bindings = new Bindings(
                backend,
                slots.length + pipeline.scratch().size(),
                plan.physics().defaults(),
                scope);
        for (int i = 0; i < pipeline.scratch().size(); i++) {
            bindings.addresses[slots.length + i] =
                    backend.gpu.allocate(pipeline.scratch().get(i) * Double.BYTES, scope);
        }
        loaded = load(tuning == null ? pipeline : tuning.pipeline(), tuning, null);
        scope.onClose(() -> loaded.scope.close());
        alone = new GpuComposition(backend, label, List.of(this), faults, 1, scope);
        scope.onClose(() -> backend.queue.settle(lastTicket));
    }

    /** Whether the build compiled anything stays as {@code earlier} says. */
    private Loaded load(Pipeline pipeline, @Nullable Tuning tuning, @Nullable Description earlier) {
        return Scope.build(own -> {
            List<LoadedKernel> kernels = pipeline.kernels().stream()
                    .map(source -> new LoadedKernel(backend, source, bindings, own))
                    .toList();
            int zeroedSlot = kernels.size() == 1 ? kernels.getFirst().zeroedSlot() : -1;
            Description description = new Description(
                    pipeline.tier().toString(),
                    pipeline.reason()
                            + (zeroedSlot < 0 ? "" : "; it zeroes its output as it goes")
                            + (tuning == null ? "" : "; " + tuning.state()),
                    kernels.stream()
                            .map(LoadedKernel::text)
                            .distinct()
                            .collect(Collectors.joining("\n// ---- The next module. ----\n\n")),
                    earlier != null ? earlier.compiled() : kernels.stream().anyMatch(LoadedKernel::compiled));
            return new Loaded(description, kernels, zeroedSlot, own);
        });
    }

    @Override
    public Description description() {
        return loaded.description;
    }

    @Override
    public void setParameters(double[] values) {
        bindings.setParameters(values);
    }

    @Override
    public void apply(Storage[] vectors, boolean[] keeps) {
        ownVectors[0] = vectors;
        ownKeeps[0] = keeps;
        alone.apply(ownVectors, ownKeeps);
    }

    void uploadParameters() {
        bindings.uploadParametersAfter(lastTicket);
    }

    /** Names the vectors to the submission that is being made. */
    void enlist(Storage[] vectors, boolean[] keeps) {
        for (int i = 0; i < slots.length; i++) {
            GpuStorage vector = (GpuStorage) vectors[i];
            if (slots[i].output()) {
                backend.submission.writes(vector, keeps[i]);
            } else {
                backend.submission.reads(vector);
            }
        }
    }

    /** Queues the zeroing of the outputs that are overwritten by sums, on the queue's stream. */
    void zeroOutputs(Storage[] vectors, boolean[] keeps) {
        for (int i = 0; i < slots.length; i++) {
            GpuStorage vector = (GpuStorage) vectors[i];
            if (slots[i].output() && !keeps[i] && !stores(i, vector) && !zeroesAhead(i, vector)) {
                backend.vectorKernels.fill(vector, 0);
            }
        }
    }

    void launch(MemorySegment stream, Storage[] vectors, boolean[] keeps, int faultBase) {
        boolean ahead = false;
        for (int i = 0; i < slots.length; i++) {
            GpuStorage vector = (GpuStorage) vectors[i];
            ahead |= !keeps[i] && zeroesAhead(i, vector);
            WriteMode sum = vector.isOwnMemory() ? WriteMode.ADD_TO_OWN : WriteMode.ADD_TO_LENT;
            bindings.addresses[i] = vector.address();
            bindings.modes[i] = !keeps[i] && stores(i, vector) ? WriteMode.STORE : sum;
        }
        bindings.faultBase = faultBase;
        if (pending != null) {
            tune(pending);
        }
        bindings.zeroesAhead = ahead;
        for (int i = 0; i < loaded.kernels.size(); i++) {
            loaded.kernels.get(i).launch(stream);
        }
    }

    /** If so, the next launch must have the queue's stream and the device alone. */
    boolean isAboutToTune() {
        return pending != null;
    }

    /** No queued work uses the kernels that go, since this is their first launch. */
    private void tune(Tuning tuning) {
        tuning.run(bindings);
        Loaded earlier = loaded;
        loaded = load(tuning.pipeline(), tuning, earlier.description);
        pending = null;
        earlier.scope.close();
    }

    /** Not while tuning is pending, which may choose a kernel that cannot. */
    private boolean zeroesAhead(int slot, GpuStorage vector) {
        return slot == loaded.zeroedSlot && vector.writers == 1 && pending == null;
    }

    private boolean stores(int slot, GpuStorage vector) {
        return writtenOnce[slot] && vector.writers == 1;
    }
}
