package dev.jceed.internal.comparison;

import static java.nio.file.StandardOpenOption.APPEND;

import dev.jceed.internal.bakeoff.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of one run: {@code PROGRAM-SIZE.csv}, a line on the setting, and the report. */
record RunFolder(Path path) {
    private static final Pattern CSV_NAME = Pattern.compile("(?:jceed|libceed)-(.+)\\.csv");

    enum Program {
        JCEED,
        LIBCEED;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A ratio is only fair within one run, so a folder that holds results is refused. */
    void requireUnused() throws IOException {
        if (!sizes().isEmpty()) {
            throw new IllegalArgumentException(path + " holds the results of an earlier run. Choose another --output");
        }
    }

    void begin(String setting) throws IOException {
        Files.createDirectories(path);
        Files.writeString(path.resolve("setting.txt"), setting + "\n");
    }

    /** Writes at once, so that a run that is cut short keeps what it measured. */
    void append(Program program, String size, Result result) {
        Path file = csv(program, size);
        try {
            if (Files.notExists(file)) {
                Files.writeString(file, Result.CSV_HEADER + "\n");
            }
            Files.writeString(file, result.toCsv() + "\n", APPEND);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Makes the table and the plot from the CSV files, and returns the table. */
    String report() throws IOException {
        List<Comparison> comparisons = new ArrayList<>();
        for (String size : sizes()) {
            comparisons.addAll(Comparison.of(size, read(Program.JCEED, size), read(Program.LIBCEED, size)));
        }
        if (comparisons.isEmpty()) {
            throw new IllegalArgumentException(path + " holds no results, such as jceed-1e7.csv and libceed-1e7.csv");
        }
        Path settingFile = path.resolve("setting.txt");
        String setting =
                Files.exists(settingFile) ? Files.readString(settingFile).strip() : "";
        String table = RatioTable.markdown(setting, comparisons);
        Files.writeString(path.resolve("ratios.md"), table);
        Files.writeString(path.resolve("ratios.svg"), RatePlot.svg(setting, comparisons));
        return table;
    }

    private List<Result> read(Program program, String size) throws IOException {
        Path file = csv(program, size);
        List<String> lines = Files.exists(file) ? Files.readAllLines(file) : List.of();
        if (lines.isEmpty() || !lines.getFirst().equals(Result.CSV_HEADER)) {
            throw new IllegalArgumentException(file + " is missing, or does not start with " + Result.CSV_HEADER);
        }
        try {
            return lines.stream().skip(1).map(Result::fromCsv).toList();
        } catch (IllegalArgumentException bad) {
            throw new IllegalArgumentException(file + ": " + bad.getMessage(), bad);
        }
    }

    /** In falling order of their names, which puts 1e7 before 1e4. */
    private List<String> sizes() throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(path)) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .map(CSV_NAME::matcher)
                    .filter(Matcher::matches)
                    .map(name -> name.group(1))
                    .distinct()
                    .sorted()
                    .toList()
                    .reversed();
        }
    }

    private Path csv(Program program, String size) {
        return path.resolve(program.word() + "-" + size + ".csv");
    }
}
