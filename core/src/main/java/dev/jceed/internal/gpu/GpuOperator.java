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
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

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
    private final LoadedKernel[] kernels;
    private final Description description;

    // By itself it is the only part of a composition.
    private final GpuComposition alone;
    private final Storage[][] ownVectors = new Storage[1][];
    private final boolean[][] ownKeeps = new boolean[1][];

    GpuOperator(GpuBackend backend, OperatorPlan plan, Pipeline pipeline, Failure.Kind physicsFailure, Scope scope) {
        this.backend = backend;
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
        kernels = pipeline.kernels().stream()
                .map(source -> new LoadedKernel(backend, source, bindings, scope))
                .toArray(LoadedKernel[]::new);
        description = new Description(
                pipeline.tier().toString(),
                pipeline.reason(),
                Arrays.stream(kernels)
                        .map(LoadedKernel::text)
                        .distinct()
                        .collect(Collectors.joining("\n// ---- The next module. ----\n\n")),
                Arrays.stream(kernels).anyMatch(LoadedKernel::compiled));
        alone = new GpuComposition(backend, label, List.of(this), faults, 1, scope);
        scope.onClose(() -> backend.queue.settle(lastTicket));
    }

    @Override
    public Description description() {
        return description;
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
            if (slots[i].output() && !keeps[i] && !stores(i, vector)) {
                backend.vectorKernels.fill(vector, 0);
            }
        }
    }

    void launch(MemorySegment stream, Storage[] vectors, boolean[] keeps, int faultBase) {
        for (int i = 0; i < slots.length; i++) {
            GpuStorage vector = (GpuStorage) vectors[i];
            WriteMode sum = vector.isOwnMemory() ? WriteMode.ADD_TO_OWN : WriteMode.ADD_TO_LENT;
            bindings.addresses[i] = vector.address();
            bindings.modes[i] = !keeps[i] && stores(i, vector) ? WriteMode.STORE : sum;
        }
        bindings.faultBase = faultBase;
        for (LoadedKernel kernel : kernels) {
            kernel.launch(stream);
        }
    }

    private boolean stores(int slot, GpuStorage vector) {
        return writtenOnce[slot] && vector.writers == 1;
    }
}
