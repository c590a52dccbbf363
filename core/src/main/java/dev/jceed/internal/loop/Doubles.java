package dev.jceed.internal.loop;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A {@link Buffer} of doubles. */
public final class Doubles extends Buffer implements Reals {
    /** Null on a device. */
    private final double @Nullable [] array;

    private Doubles(double[] array) {
        super(array.length, null);
        this.array = array;
    }

    Doubles(int length, DeviceMemory memory) {
        super(length, memory);
        array = null;
    }

    /** A buffer on the host that is this array, and not a copy. */
    public static Doubles of(double[] array) {
        return new Doubles(array);
    }

    private double[] onHost() {
        if (array == null) {
            throw new DeviceAccess();
        }
        return array;
    }

    public double get(int i) {
        return onHost()[i];
    }

    public void set(int i, double value) {
        onHost()[i] = value;
    }

    @Override
    public void put(long i, double value, boolean adds) {
        set((int) i, adds ? get((int) i) + value : value);
    }

    /** The array itself on the host, and a copy from a device. */
    public double[] toArray() {
        return array != null ? array : download(0, new double[length()], MemorySegment::ofArray);
    }

    @Override
    public MemorySegment toSegment() {
        return MemorySegment.ofArray(toArray());
    }
}
