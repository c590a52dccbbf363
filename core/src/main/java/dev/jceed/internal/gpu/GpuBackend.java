package dev.jceed.internal.gpu;

import dev.jceed.internal.backend.Backend;
import dev.jceed.internal.backend.Executable;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.driver.DeviceProperties;
import dev.jceed.internal.driver.UnifiedSupport;
import dev.jceed.internal.driver.Vendor;
import dev.jceed.internal.lifetime.Scope;
import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.plan.OperatorPlan;

/** One context on one device of any vendor, and the parts that its vectors and operators share. */
public final class GpuBackend implements Backend {
    /** What the option {@code memory} asked for. */
    public enum MemoryRequest {
        AUTO,
        SEPARATE,
        UNIFIED
    }

    public final Gpu gpu;
    public final WorkQueue queue;
    public final Transfers transfers;
    final Faults faults;
    final Submission submission;
    final VectorKernels vectorKernels;

    private final boolean unified;
    private final Shared<ElementMap.Offsets, Long> offsets = new Shared<>();

    /** Opens a device. The scope takes whatever must be released, also if this fails half-way. */
    public GpuBackend(Vendor vendor, int ordinal, MemoryRequest memory, Scope scope) {
        gpu = new Gpu(vendor, ordinal, scope);
        unified = isUnified(memory, gpu.properties());
        queue = new WorkQueue(gpu, scope);
        transfers = new Transfers(gpu, queue, scope);
        faults = new Faults(gpu, queue, scope);
        submission = new Submission(queue, faults);
        vectorKernels = new VectorKernels(gpu, queue, scope);
        scope.onClose(queue::settle);
    }

    private static boolean isUnified(MemoryRequest request, DeviceProperties device) {
        if (request == MemoryRequest.UNIFIED && device.unified() instanceof UnifiedSupport.Unavailable(String reason)) {
            throw new IllegalArgumentException("memory=unified is not possible on " + device.name() + ": " + reason);
        }
        return request == MemoryRequest.UNIFIED
                || (request == MemoryRequest.AUTO && device.unified() instanceof UnifiedSupport.Detected);
    }

    @Override
    public boolean isUnified() {
        return unified;
    }

    @Override
    public Holdings holdings() {
        return gpu.holdings();
    }

    @Override
    public Storage allocate(long length) {
        queue.checkUsable();
        return Scope.build(scope -> new GpuStorage(this, length, scope));
    }

    @Override
    public Executable build(OperatorPlan plan, Failure.Kind physicsFailure, Scope scope) {
        queue.checkUsable();
        return new GpuOperator(this, plan, physicsFailure, scope);
    }

    @Override
    public void finish() {
        queue.await(queue.issued());
        faults.throwUnseen();
    }

    /** The address of a table of offsets on the device, until the scope closes. */
    long addressOf(ElementMap.Offsets map, Scope user) {
        return offsets.acquire(map, user, scope -> {
            long address = gpu.allocate(map.table().byteSize(), scope);
            transfers.upload(address, map.table());
            return address;
        });
    }
}
