package dev.jceed.internal.cpu;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.backend.Backend;
import dev.jceed.internal.backend.Executable;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.lifetime.Scope;
import dev.jceed.internal.plan.OperatorPlan;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** {@code /cpu/self/ref}. It queues nothing: each call has finished, or failed, when it returns. */
public final class ReferenceBackend implements Backend {
    private static final int ALIGNMENT = 64;

    private long bytes;
    private long failures;

    @Override
    public boolean isUnified() {
        return true;
    }

    @Override
    public Holdings holdings() {
        return new Holdings(bytes, 0, 0);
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
    public Executable build(OperatorPlan plan, Failure.Kind physicsFailure, Scope scope) {
        return new ReferenceOperator(plan, physicsFailure, () -> ++failures);
    }

    @Override
    public void finish() {}
}
