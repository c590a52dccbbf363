package dev.jceed.internal.loop;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** A {@link Buffer} of longs. */
public final class Longs extends Buffer {
    /** Empty on a device. */
    private final long[] array;

    private Longs(long[] array) {
        super(array.length, null);
        this.array = array;
    }

    Longs(int length, DeviceMemory memory) {
        super(length, memory);
        array = new long[0];
    }

    /** A buffer on the host that is this array, and not a copy. */
    public static Longs of(long[] array) {
        return new Longs(array);
    }

    public long get(int i) {
        return array[i];
    }

    public void set(int i, long value) {
        array[i] = value;
    }

    /** One entry, outside a loop. */
    public long read(int i) {
        long offset = (long) Objects.checkIndex(i, length()) * Long.BYTES;
        return deviceMemory() == null ? array[i] : download(offset, new long[1], MemorySegment::ofArray)[0];
    }

    /** The array itself on the host, and a copy from a device. */
    public long[] toArray() {
        return deviceMemory() == null ? array : download(0, new long[length()], MemorySegment::ofArray);
    }

    @Override
    public MemorySegment toSegment() {
        return MemorySegment.ofArray(toArray());
    }
}
