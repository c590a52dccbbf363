package dev.jceed.internal.cpu;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.backend.Command;
import dev.jceed.internal.backend.CommandQueue;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.physics.PhysicsFault;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Runs each command as it is submitted, so there is never anything to wait for. */
final class HostQueue extends CommandQueue {
    HostQueue() {
        super(MemorySegment.NULL);
    }

    @Override
    protected @Nullable Failure launch(Command command, boolean inputFailed) {
        try {
            if (!inputFailed) {
                command.launches().run();
            }
            return null;
        } catch (PhysicsFault fault) {
            String description = String.valueOf(fault.getMessage());
            return requireNonNull(command.physics()).failure(description, fault.getCause(), issued() + 1);
        }
    }

    @Override
    protected long completed() {
        return issued();
    }

    @Override
    public void await(long ticket) {}

    @Override
    public void awaitBeforeRelease(long ticket) {}
}
