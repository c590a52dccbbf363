package dev.jceed.internal.gpu;

import dev.jceed.internal.backend.Accumulation;
import dev.jceed.internal.backend.Executable;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.gpu.source.FusedKernel;
import dev.jceed.internal.gpu.source.KernelSource;
import dev.jceed.internal.gpu.source.WriteMode;
import dev.jceed.internal.lifetime.Scope;
import dev.jceed.internal.plan.OperatorPlan;
import dev.jceed.internal.plan.Slot;
import dev.jceed.internal.plan.Space;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operator on a device: zeroes the outputs that need it, and launches the fused kernel. */
final class GpuOperator implements Executable {
    private final GpuBackend backend;
    private final OperatorPlan plan;
    private final Slot[] slots;

    /** Whether the kernel writes each entry of a slot's vector exactly once. */
    private final boolean[] writesOnce;

    private final Bindings bindings;
    private final LoadedKernel kernel;
    private final Description description;
    private final Faults.@Nullable Source faultSource;
    private final Runnable launches = this::launch;
    private Accumulation accumulation = Accumulation.NONE;
    private long lastTicket;

    GpuOperator(GpuBackend backend, OperatorPlan plan, Failure.Kind physicsFailure, Scope scope) {
        this.backend = backend;
        this.plan = plan;
        slots = plan.slots().toArray(Slot[]::new);
        writesOnce = new boolean[slots.length];
        for (int i = 0; i < slots.length; i++) {
            int slot = i;
            List<Space> spaces =
                    plan.spaces().stream().filter(space -> space.slot() == slot).toList();
            writesOnce[i] = spaces.size() == 1 && spaces.getFirst().map().isBijective();
        }
        KernelSource source = FusedKernel.generate(plan, backend.gpu.properties());
        bindings = new Bindings(backend, slots.length, plan.physics().defaults(), scope);
        kernel = new LoadedKernel(backend, source, bindings, scope);
        description =
                new Description("gen", "one fused kernel, with " + source.summary(), kernel.text(), kernel.compiled());
        List<String> faults = plan.physics().program().faults();
        Faults.Source fallible = faults.isEmpty() ? null : new Faults.Source(plan.label(), faults, physicsFailure);
        faultSource = fallible;
        if (fallible != null) {
            scope.onClose(() -> backend.faults.retire(fallible));
        }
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
    public void apply(Storage[] vectors, Accumulation how) {
        bindings.uploadParametersAfter(lastTicket);
        accumulation = how;
        for (int i = 0; i < slots.length; i++) {
            GpuStorage vector = (GpuStorage) vectors[i];
            bindings.vectors[i] = vector;
            if (!slots[i].output()) {
                backend.submission.reads(vector);
            } else if (how.keeps(slots[i])) {
                backend.submission.updates(vector);
            } else {
                backend.submission.overwrites(vector);
            }
        }
        try {
            backend.submission.run(plan.label(), faultSource, launches);
        } finally {
            lastTicket = backend.queue.issued();
            Arrays.fill(bindings.vectors, null);
        }
    }

    private void launch() {
        for (int i = 0; i < slots.length; i++) {
            if (slots[i].output()) {
                GpuStorage vector = bindings.vector(i);
                boolean keeps = accumulation.keeps(slots[i]);
                if (!keeps && writesOnce[i] && !isRepeated(i)) {
                    bindings.modes[i] = WriteMode.STORE;
                } else {
                    bindings.modes[i] = vector.isOwnMemory() ? WriteMode.ADD_TO_OWN : WriteMode.ADD_TO_LENT;
                    if (!keeps) {
                        backend.vectorKernels.fill(vector, 0);
                    }
                }
            }
        }
        kernel.launch();
    }

    private boolean isRepeated(int slot) {
        for (int other = 0; other < slots.length; other++) {
            if (other != slot && bindings.vector(other).equals(bindings.vector(slot))) {
                return true;
            }
        }
        return false;
    }
}
