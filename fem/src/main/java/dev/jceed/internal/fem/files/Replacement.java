package dev.jceed.internal.fem.files;

import dev.jceed.FileReplacement;
import java.io.IOException;
import java.nio.file.Path;

/** Passes on to {@link FileReplacement}. */
public final class Replacement {
    private Replacement() {}

    public static void write(Path file, FileReplacement.Content content) throws IOException {
        FileReplacement.write(file, content);
    }

    public static void check(Path file) throws IOException {
        FileReplacement.check(file);
    }
}
