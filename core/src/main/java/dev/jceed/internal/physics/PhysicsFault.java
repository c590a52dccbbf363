package dev.jceed.internal.physics;

import org.jspecify.annotations.Nullable;

/** The physics failed at a point. The message is the fault's description, and the cause is what the lambda threw. */
public final class PhysicsFault extends RuntimeException {
    private static final long serialVersionUID = 1;

    public PhysicsFault(String description, @Nullable Throwable cause) {
        super(description, cause);
    }
}
