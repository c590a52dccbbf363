package dev.jceed.internal.lifetime;

import java.lang.foreign.MemorySegment;

/** Checks a caller's segment before native code, which checks nothing, gets its address. */
public final class Segments {
    private Segments() {}

    /** {@code what} names the segment in the message. */
    public static void checkReadable(MemorySegment segment, String what) {
        if (!segment.scope().isAlive()) {
            throw new IllegalStateException(what + " belongs to an arena that is closed");
        }
        if (!segment.isAccessibleBy(Thread.currentThread())) {
            throw new IllegalStateException(what + " is confined to another thread; use Arena.ofShared()");
        }
    }

    /** As {@link #checkReadable}, for a segment that will be written. */
    public static void checkWritable(MemorySegment segment, String what) {
        checkReadable(segment, what);
        if (segment.isReadOnly()) {
            throw new IllegalArgumentException(what + " is read-only");
        }
    }
}
