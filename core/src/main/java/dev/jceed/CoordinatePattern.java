package dev.jceed;

import dev.jceed.internal.assembly.CoordinateList;
import java.nio.IntBuffer;

/** The row and the column of each value of a sparse matrix, from 0. A pair may repeat, and its values are then summed. */
public final class CoordinatePattern {
    private final CoordinateList coordinates;

    CoordinatePattern(CoordinateList coordinates) {
        this.coordinates = coordinates;
    }

    /** The number of values. */
    public int size() {
        return coordinates.rows().length;
    }

    /** A read-only buffer of each value's position in the output vector. */
    public IntBuffer rows() {
        return IntBuffer.wrap(coordinates.rows()).asReadOnlyBuffer();
    }

    /** A read-only buffer of each value's position in the input vector. */
    public IntBuffer columns() {
        return IntBuffer.wrap(coordinates.columns()).asReadOnlyBuffer();
    }

    @Override
    public String toString() {
        return "coordinates of " + size() + " values";
    }
}
