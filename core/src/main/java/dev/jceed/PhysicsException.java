package dev.jceed;

import org.jspecify.annotations.Nullable;

/**
 * The physics failed at some point: it threw, used an index out of range, or looped past its trip limit. The message
 * names the operator, the file and the line.
 *
 * <p>A CPU throws this from the apply itself. A GPU, which queues the apply, throws it when the output or anything
 * computed from it is read, or else from {@link Ceed#finish} or {@code close}. Either way the operator stays usable,
 * and so do its outputs once they are overwritten.
 */
public final class PhysicsException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    PhysicsException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
