package dev.jceed.internal.gpu;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.gpu.source.WriteMode;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What an operator's kernels are given that changes from one apply to the next. */
final class Bindings {
    /** By slot, during an apply. */
    final @Nullable GpuStorage[] vectors;

    final WriteMode[] modes;
    final double[] parameters;

    private final GpuBackend backend;
    private final Scope scope;
    private long parameterAddress;
    private boolean parametersChanged = true;

    Bindings(GpuBackend backend, int slots, double[] parameters, Scope scope) {
        this.backend = backend;
        this.scope = scope;
        this.parameters = parameters;
        vectors = new GpuStorage[slots];
        modes = new WriteMode[slots];
    }

    GpuStorage vector(int slot) {
        return requireNonNull(vectors[slot]);
    }

    void setParameters(double[] values) {
        System.arraycopy(values, 0, parameters, 0, parameters.length);
        parametersChanged = true;
    }

    /** While building: gives the parameters a home on the device. */
    long parameterAddress() {
        if (parameterAddress == 0) {
            parameterAddress = backend.gpu.allocate((long) parameters.length * Double.BYTES, scope);
        }
        return parameterAddress;
    }

    /** Brings the parameters on the device up to date, once the last apply that reads the old ones has run. */
    void uploadParametersAfter(long ticket) {
        if (parametersChanged && parameterAddress != 0) {
            backend.queue.await(ticket);
            backend.transfers.upload(parameterAddress, MemorySegment.ofArray(parameters));
        }
        parametersChanged = false;
    }
}
