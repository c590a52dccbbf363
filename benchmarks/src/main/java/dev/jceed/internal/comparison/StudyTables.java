package dev.jceed.internal.comparison;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;

/** The Markdown sections of the studies other than the bake-off. */
final class StudyTables {
    private record Column(String head, Function<Match, String> cell) {}

    private static final Column RATIO = new Column("Ratio", match -> format("%.2f", match.ratio()));

    private final List<Sample> samples;
    private final List<String> lines = new ArrayList<>();

    StudyTables(List<Sample> samples) {
        this.samples = samples;
    }

    /** In GB/s, counting what is read and what is written. */
    OptionalDouble bandwidth() {
        return Match.in(Study.BANDWIDTH, samples).stream()
                .mapToDouble(Match::gigabytesPerSecond)
                .max();
    }

    List<String> markdown() {
        lines.clear();
        for (Study study : Study.values()) {
            List<Match> matches = Match.in(study, samples);
            if (!matches.isEmpty()) {
                section(study, matches);
            }
        }
        return List.copyOf(lines);
    }

    private void section(Study study, List<Match> matches) {
        List<Column> againstLibceed = with(microseconds("jceed", "libCEED"), RATIO);
        switch (study) {
            case BAKEOFF -> throw new IllegalArgumentException("The bake-off has files of its own");
            case WORKLOADS -> {
                String summary = Comparison.summary(matches, Match::ratio, Match::name) + ".";
                table("Other workloads", summary, matches, againstLibceed);
            }
            case COMPOSITE -> table("A composite", "The parts share their input and output.", matches, againstLibceed);
            case DETERMINISTIC ->
                table(
                        "The option deterministic",
                        "Both times are jceed's.",
                        matches,
                        with(
                                microseconds("Deterministic", "Default"),
                                new Column("Times as long", match -> format("%.2f", 1 / match.ratio()))));
            case FIRST_CALL ->
                table(
                        "The first call",
                        "Each is in a new process, with an empty kernel cache.",
                        matches,
                        with(
                                sides("jceed", "libCEED", "s", sample -> format("%.3f", sample.seconds())),
                                new Column(
                                        "Longer by, s",
                                        match -> format(
                                                "%.3f",
                                                match.ours().seconds()
                                                        - match.baseline().seconds()))));
            case BANDWIDTH ->
                table(
                        "Copy bandwidth",
                        "The faster of the two is the limit.",
                        matches,
                        sides("jceed", "libCEED", "GB/s", sample -> format("%.1f", sample.gigabytesPerSecond())));
            case SIZES -> table("Throughput against size", "The plot is sizes.svg.", matches, throughput());
        }
    }

    private List<Column> throughput() {
        List<Column> columns =
                with(sides("jceed", "libCEED", "GDOF/s", sample -> format("%.3g", sample.gdofPerSecond())), RATIO);
        bandwidth()
                .ifPresent(limit -> columns.addAll(sides(
                        "jceed",
                        "libCEED",
                        "share of the limit",
                        sample -> format("%.0f%%", 100 * sample.gigabytesPerSecond() / limit))));
        return columns;
    }

    private static List<Column> microseconds(String ours, String baseline) {
        return sides(ours, baseline, "microseconds", sample -> format("%.1f", 1e6 * sample.seconds()));
    }

    private static List<Column> sides(String ours, String baseline, String unit, Function<Sample, String> cell) {
        return List.of(
                new Column(ours + ", " + unit, cell.compose(Match::ours)),
                new Column(baseline + ", " + unit, cell.compose(Match::baseline)));
    }

    private static List<Column> with(List<Column> columns, Column last) {
        List<Column> all = new ArrayList<>(columns);
        all.add(last);
        return all;
    }

    private void table(String title, String remark, List<Match> matches, List<Column> columns) {
        lines.addAll(List.of("", "## " + title, "", remark, ""));
        lines.add(row("Case | Unknowns", columns.stream().map(Column::head)));
        lines.add(row("--- | ---:", columns.stream().map(_ -> "---:")));
        for (Match match : matches) {
            lines.add(row(
                    match.name() + " | " + match.ours().job().unknowns(),
                    columns.stream().map(column -> column.cell.apply(match))));
        }
    }

    static String row(String start, Stream<String> cells) {
        return cells.collect(joining(" | ", "| " + start + " | ", " |"));
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation is no dependency of ours
    static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
