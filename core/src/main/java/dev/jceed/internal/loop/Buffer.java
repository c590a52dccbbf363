package dev.jceed.internal.loop;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An array that loops read and write: a Java array on the host, or memory on a device. Its {@code get} and {@code set} are
 * for the inside of a loop. Outside one, use {@code toArray} and {@code read}, which wait for the loops so far.
 */
public abstract sealed class Buffer permits Ints, Longs, Floats, Doubles {
    /** A buffer's memory on a device. */
    public interface DeviceMemory {
        long address();

        /** Waits for the loops so far, and fills the target with the bytes from an offset on. */
        void download(long offset, MemorySegment target);
    }

    private final int length;
    private final @Nullable DeviceMemory memory;

    Buffer(int length, @Nullable DeviceMemory memory) {
        this.length = length;
        this.memory = memory;
    }

    public final int length() {
        return length;
    }

    /** Null on the host. */
    public final @Nullable DeviceMemory deviceMemory() {
        return memory;
    }

    /** Fills an array with the device's bytes from an offset on, and returns it. */
    final <A> A download(long offset, A array, Function<A, MemorySegment> bytesOf) {
        requireNonNull(memory).download(offset, bytesOf.apply(array));
        return array;
    }

    /** The bytes on the host, as {@code toArray} gives them. */
    public abstract MemorySegment toSegment();
}
