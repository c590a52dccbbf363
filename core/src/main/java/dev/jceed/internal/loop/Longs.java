package dev.jceed.internal.loop;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A {@link Buffer} of longs. */
public final class Longs extends Buffer {
    /** Null on a device. */
    private final long @Nullable [] array;

    private Longs(long[] array) {
        super(array.length, null);
        this.array = array;
    }

    Longs(int length, DeviceMemory memory) {
        super(length, memory);
        array = null;
    }

    /** A buffer on the host that is this array, and not a copy. */
    public static Longs of(long[] array) {
        return new Longs(array);
    }

    private long[] onHost() {
        if (array == null) {
            throw new DeviceAccess();
        }
        return array;
    }

    public long get(int i) {
        return onHost()[i];
    }

    public void set(int i, long value) {
        onHost()[i] = value;
    }

    /** One entry, outside a loop. */
    public long read(int i) {
        long offset = (long) Objects.checkIndex(i, length()) * Long.BYTES;
        return array != null ? array[i] : download(offset, new long[1], MemorySegment::ofArray)[0];
    }

    /** The array itself on the host, and a copy from a device. */
    public long[] toArray() {
        return array != null ? array : download(0, new long[length()], MemorySegment::ofArray);
    }

    @Override
    public MemorySegment toSegment() {
        return MemorySegment.ofArray(toArray());
    }
}
