package dev.jceed.internal.cpu;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.backend.Algebra;
import dev.jceed.internal.backend.Backend;
import dev.jceed.internal.backend.Composition;
import dev.jceed.internal.backend.Executable;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.lifetime.Scope;
import dev.jceed.internal.plan.OperatorPlan;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** {@code /cpu/self/ref}. It queues nothing: each call has finished, or failed, when it returns. */
public final class ReferenceBackend implements Backend {
    private static final int ALIGNMENT = 64;

    private final Algebra algebra = new HostAlgebra();
    private long bytes;
    private long failures;

    @Override
    public boolean isUnified() {
        return true;
    }

    @Override
    public boolean isDeterministic() {
        return true;
    }

    @Override
    public Algebra algebra() {
        return algebra;
    }

    @Override
    public Holdings holdings() {
        return new Holdings(bytes, 0, 0);
    }

    @Override
    public long capacity() {
        return Long.MAX_VALUE;
    }

    @Override
    public Storage allocate(long length) {
        long size = length * Double.BYTES;
        Arena arena = Arena.ofShared();
        MemorySegment memory;
        try {
            memory = arena.allocate(size, ALIGNMENT);
        } catch (OutOfMemoryError | IndexOutOfBoundsException e) {
            // Java 22 throws the second where the size and its alignment overflow.
            arena.close();
            throw new DeviceException("out of memory: the host cannot give " + size + " bytes for a vector", e);
        }
        bytes += size;
        return new HostStorage(memory, () -> {
            bytes -= size;
            arena.close();
        });
    }

    @Override
    public boolean fits(OperatorPlan plan) {
        return true;
    }

    @Override
    public Executable build(OperatorPlan plan, Failure.Kind physicsFailure, Scope scope) {
        return new ReferenceOperator(plan, physicsFailure, () -> ++failures);
    }

    @Override
    public Composition compose(String label, List<Executable> parts, boolean sequential, Scope scope) {
        return new ReferenceComposition(
                parts.stream().map(ReferenceOperator.class::cast).toList());
    }

    @Override
    public void finish() {}
}
