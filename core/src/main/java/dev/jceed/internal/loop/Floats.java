package dev.jceed.internal.loop;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A {@link Buffer} of floats. */
public final class Floats extends Buffer {
    /** Null on a device. */
    private final float @Nullable [] array;

    private Floats(float[] array) {
        super(array.length, null);
        this.array = array;
    }

    Floats(int length, DeviceMemory memory) {
        super(length, memory);
        array = null;
    }

    /** A buffer on the host that is this array, and not a copy. */
    public static Floats of(float[] array) {
        return new Floats(array);
    }

    private float[] onHost() {
        if (array == null) {
            throw new DeviceAccess();
        }
        return array;
    }

    public float get(int i) {
        return onHost()[i];
    }

    public void set(int i, float value) {
        onHost()[i] = value;
    }

    /** The array itself on the host, and a copy from a device. */
    public float[] toArray() {
        return array != null ? array : download(0, new float[length()], MemorySegment::ofArray);
    }

    @Override
    public MemorySegment toSegment() {
        return MemorySegment.ofArray(toArray());
    }
}
