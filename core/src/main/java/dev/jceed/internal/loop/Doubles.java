package dev.jceed.internal.loop;

import java.lang.foreign.MemorySegment;

/** A {@link Buffer} of doubles. */
public final class Doubles extends Buffer implements Reals {
    /** Empty on a device. */
    private final double[] array;

    private Doubles(double[] array) {
        super(array.length, null);
        this.array = array;
    }

    Doubles(int length, DeviceMemory memory) {
        super(length, memory);
        array = new double[0];
    }

    /** A buffer on the host that is this array, and not a copy. */
    public static Doubles of(double[] array) {
        return new Doubles(array);
    }

    public double get(int i) {
        return array[i];
    }

    public void set(int i, double value) {
        array[i] = value;
    }

    @Override
    public void put(long i, double value, boolean adds) {
        array[(int) i] = adds ? array[(int) i] + value : value;
    }

    /** The array itself on the host, and a copy from a device. */
    public double[] toArray() {
        return deviceMemory() == null ? array : download(0, new double[length()], MemorySegment::ofArray);
    }

    @Override
    public MemorySegment toSegment() {
        return MemorySegment.ofArray(toArray());
    }
}
