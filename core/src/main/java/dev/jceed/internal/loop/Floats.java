package dev.jceed.internal.loop;

import java.lang.foreign.MemorySegment;

/** A {@link Buffer} of floats. */
public final class Floats extends Buffer {
    /** Empty on a device. */
    private final float[] array;

    private Floats(float[] array) {
        super(array.length, null);
        this.array = array;
    }

    Floats(int length, DeviceMemory memory) {
        super(length, memory);
        array = new float[0];
    }

    /** A buffer on the host that is this array, and not a copy. */
    public static Floats of(float[] array) {
        return new Floats(array);
    }

    public float get(int i) {
        return array[i];
    }

    public void set(int i, float value) {
        array[i] = value;
    }

    /** The array itself on the host, and a copy from a device. */
    public float[] toArray() {
        return deviceMemory() == null ? array : download(0, new float[length()], MemorySegment::ofArray);
    }

    @Override
    public MemorySegment toSegment() {
        return MemorySegment.ofArray(toArray());
    }
}
