package dev.jceed.internal.comparison;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.jceed.internal.bakeoff.Problem;
import dev.jceed.internal.bakeoff.Result;
import dev.jceed.internal.comparison.Comparison.Pair;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.function.Function;

/** The report as Markdown: for each comparison a grid of ratios, then a grid of the rates behind them. */
final class RatioTable {
    private RatioTable() {}

    static String markdown(String setting, List<Comparison> comparisons) {
        List<String> lines = new ArrayList<>(List.of(
                "# jceed against libCEED",
                "",
                setting,
                "",
                "A ratio is jceed's rate over libCEED's, each in its faster layout. All check values agree."));
        for (Comparison comparison : comparisons) {
            lines.addAll(List.of("", "## " + comparison.title(), "", comparison.summary() + ".", ""));
            lines.addAll(grid(comparison, pair -> format("%.2f", pair.ratio())));
            lines.addAll(List.of("", "libCEED counts on " + theirResources(comparison) + "."));
            lines.addAll(List.of(
                    "",
                    "Billions of unknowns a second, jceed / libCEED, with the layout: interleaved (i) or blocked (b).",
                    ""));
            lines.addAll(grid(comparison, pair -> rate(pair.ours()) + " / " + rate(pair.theirs())));
        }
        return String.join("\n", lines) + "\n";
    }

    private static String theirResources(Comparison comparison) {
        return comparison.pairs().stream()
                .collect(groupingBy(pair -> pair.theirs().resource(), TreeMap::new, counting()))
                .entrySet()
                .stream()
                .map(wins -> wins.getKey() + " in " + wins.getValue() + " of "
                        + comparison.pairs().size() + " cases")
                .collect(joining(", and on "));
    }

    private static List<String> grid(Comparison comparison, Function<Pair, String> cell) {
        List<String> heads =
                comparison.degrees().stream().map(degree -> "p = " + degree).toList();
        List<String> lines = new ArrayList<>();
        lines.add(row("Problem", heads, "Mean ratio"));
        lines.add(row("---", Collections.nCopies(heads.size(), "---:"), "---:"));
        for (Problem problem : comparison.problems()) {
            Comparison part = comparison.only(problem);
            List<String> cells = comparison.degrees().stream()
                    .map(degree -> part.pairs().stream()
                            .filter(pair -> pair.degree() == degree)
                            .findFirst()
                            .map(cell)
                            .orElse(""))
                    .toList();
            lines.add(row(problem.name(), cells, format("%.2f", part.geometricMean())));
        }
        return lines;
    }

    private static String row(String first, List<String> cells, String last) {
        return "| " + first + " | " + String.join(" | ", cells) + " | " + last + " |";
    }

    private static String rate(Result result) {
        String layout = result.posed().problem().components() == 1
                ? ""
                : " " + result.posed().layout().toString().charAt(0);
        return format("%.3g", result.gdofPerSecond()) + layout;
    }

    private static String format(String pattern, double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
