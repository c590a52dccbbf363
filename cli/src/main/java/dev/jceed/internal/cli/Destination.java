package dev.jceed.internal.cli;

import dev.jceed.FileReplacement;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks where a result is to go, before the work that makes it. */
final class Destination {
    private Destination() {}

    /**
     * The ending tells other programs the format, and keeps a slip from overwriting the mesh.
     *
     * @param file null if the option was not given
     * @throws IllegalArgumentException if it has another ending, or could not be written
     */
    static void check(String option, @Nullable Path file, String... endings) {
        if (file == null) {
            return;
        }
        if (Stream.of(endings).noneMatch(file.toString().toLowerCase(Locale.ROOT)::endsWith)) {
            throw new IllegalArgumentException(
                    option + " needs a name that ends in " + String.join(" or ", endings) + ", not '" + file + "'");
        }
        try {
            FileReplacement.check(file);
        } catch (IOException refusal) {
            throw new IllegalArgumentException(refusal.getMessage(), refusal);
        }
    }
}
