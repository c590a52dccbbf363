package dev.jceed.internal.fem.gmsh;

import java.io.IOException;

/** Reads a section's numbers, as text or binary. Each {@code what} names the expected item in error messages. */
sealed interface NumberReader permits TextReader, BinaryReader {
    /** What the format calls an {@code int}. */
    int integer(String what) throws IOException;

    /** What the format calls a {@code size_t}: a count, or in format 4.1 the number of a node or an element. */
    long size(String what) throws IOException;

    /** A finite {@code double}. */
    double real(String what) throws IOException;

    /** Passes over {@code double}s of any value. */
    void skipReals(int count) throws IOException;

    /** Decodes up to so many records without taking them. In text, each must fill one line. */
    void peek(Batch.Layout layout, int most, Batch batch) throws IOException;

    /** Takes the first records of the last batch. */
    void pass(Batch.Layout layout, int records);

    /** In text, the fields from here to {@link #endRecord} must fill just one line. */
    default void beginRecord() throws IOException {}

    default void endRecord() throws IOException {}

    /** An error at the place reached. */
    IllegalArgumentException error(String cause);

    default int dimension() throws IOException {
        return dimension(integer("a dimension"));
    }

    /** Checks a dimension that has been read. */
    default int dimension(int dimension) {
        if (dimension < 0 || dimension > 3) {
            throw error("a dimension must be 0 to 3, not " + dimension);
        }
        return dimension;
    }

    default IllegalArgumentException truncated(String what) {
        return error("the file is truncated: it ends where " + what + " should be");
    }
}
