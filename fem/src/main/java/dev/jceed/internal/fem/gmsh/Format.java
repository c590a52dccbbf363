package dev.jceed.internal.fem.gmsh;

import java.io.IOException;

/** The sections in which the versions of the format differ. */
sealed interface Format permits Format2, Format4 {
    /** Reads what lies between a section's marks, or nothing if it does not know the section. */
    boolean read(String section) throws IOException;

    /** Reads the count that starts {@code $Periodic}. */
    long periodicLinks() throws IOException;

    /** Called at the end of the file. */
    default void finish() {}
}
