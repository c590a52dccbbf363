package dev.jceed.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a run from destroying what an earlier one recorded step by step. A new run replaces a checkpoint, a series or a
 * table with its own first step, long before it has recomputed what they held.
 */
final class RunRecords {
    private RunRecords() {}

    /**
     * Refuses a file that has content. An empty file, a pipe or a device has none to lose.
     *
     * @param file null if the option was not given
     * @param cure what to do in place of {@code --overwrite}
     */
    static void checkAbsent(String option, @Nullable Path file, String cure) throws IOException {
        if (file != null && Files.isRegularFile(file) && Files.size(file) > 0) {
            throw new IllegalArgumentException(file + " exists, and " + option + " would replace it. " + cure
                    + ", or give --overwrite to replace it");
        }
    }

    /** As {@link #checkAbsent}, for the index of a series and for the files of its steps, on any number of ranks. */
    static void checkSeriesAbsent(String option, Path index, String cure) throws IOException {
        checkAbsent(option, index, cure);
        String stem = String.valueOf(index.getFileName()).replaceFirst("\\.pvd$", "");
        Pattern step = Pattern.compile(Pattern.quote(stem) + "_\\d{4,}(_rank\\d+)?\\.p?vtu");
        try (Stream<Path> files = Files.list(index.toAbsolutePath().resolveSibling("."))) {
            Optional<Path> first = files.map(Path::getFileName)
                    .filter(name -> step.matcher(name.toString()).matches())
                    .min(Path::compareTo);
            checkAbsent(option, first.map(index::resolveSibling).orElse(null), cure);
        }
    }
}
