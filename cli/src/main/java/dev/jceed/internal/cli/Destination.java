package dev.jceed.internal.cli;

import dev.jceed.FileReplacement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Checks where a result is to go, before the work that makes it. */
final class Destination {
    private static final String MESH = "the mesh";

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

    /** Refuses an output that is another of the command's files too, by name or through a link. */
    static void checkDistinct(CommandSpec command) throws IOException {
        List<ArgSpec> files = command.args().stream()
                .filter(argument -> argument.getValue() instanceof Path)
                .toList();
        for (int i = 0; i < files.size(); i++) {
            for (ArgSpec earlier : files.subList(0, i)) {
                List<String> names = List.of(name(earlier), name(files.get(i)));
                Path file = files.get(i).getValue();
                boolean harmless =
                        names.contains("--restart") && (names.contains("--checkpoint") || names.contains(MESH));
                if (!harmless && isSame(file, earlier.getValue())) {
                    throw new IllegalArgumentException(String.join(" and ", names) + " are the same file, " + file
                            + ", so one would replace the other. Give each a name of its own");
                }
            }
        }
    }

    private static String name(ArgSpec argument) {
        return argument instanceof OptionSpec option ? option.longestName() : MESH;
    }

    /** Whether two names are those of one file, which need not exist yet. */
    static boolean isSame(Path one, Path other) throws IOException {
        return (Files.exists(one) && Files.exists(other))
                ? Files.isSameFile(one, other)
                : one.toFile().getCanonicalFile().equals(other.toFile().getCanonicalFile());
    }
}
