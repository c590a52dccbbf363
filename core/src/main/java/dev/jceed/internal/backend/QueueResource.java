package dev.jceed.internal.backend;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Something that commands use, and that must not be released until they have run: a vector or kernels. */
public abstract class QueueResource {
    long lastUse;

    /** Null unless this is the storage of a vector that can have views and loans. */
    @Nullable
    VectorGuard guard;

    public final void guardWith(VectorGuard checks) {
        guard = checks;
    }

    /** The ticket of the last command that uses it. */
    public final long lastUse() {
        return lastUse;
    }

    /** A number that differs whenever launches would get other arguments from it, such as a vector's address. */
    public long argumentState() {
        return 0;
    }

    /** The caller's host memory that commands use in its place during a loan, or null. */
    protected @Nullable MemorySegment lentInPlace() {
        return null;
    }
}
