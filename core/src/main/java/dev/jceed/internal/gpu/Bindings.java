package dev.jceed.internal.gpu;

import dev.jceed.internal.gpu.source.WriteMode;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** What an operator's kernels are given that changes from one apply to the next. */
final class Bindings {
    /** By slot, the scratch vectors included. */
    final long[] addresses;

    final WriteMode[] modes;
    final double[] parameters;
    int faultBase;

    /** Whether a kernel that can zero an output as it goes must do so. */
    boolean zeroesAhead;

    private final GpuBackend backend;
    private final Scope scope;
    private long parameterAddress;
    private boolean parametersChanged = true;

    Bindings(GpuBackend backend, int slots, double[] parameters, Scope scope) {
        this.backend = backend;
        this.scope = scope;
        this.parameters = parameters;
        addresses = new long[slots];
        modes = new WriteMode[slots];
        Arrays.fill(modes, WriteMode.STORE);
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
