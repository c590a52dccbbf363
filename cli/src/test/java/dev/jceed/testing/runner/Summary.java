package dev.jceed.testing.runner;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.jceed.testing.runner.CaseResult.Status;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Collects the results of all JVMs. It prints a failure as it happens, and otherwise nothing until the end. */
final class Summary {
    private final Map<String, List<CaseResult>> bySuite = new TreeMap<>();
    private final long start = System.nanoTime();
    private final PrintStream out;
    private final boolean verbose;

    Summary(PrintStream out, boolean verbose) {
        this.out = out;
        this.verbose = verbose;
    }

    synchronized void add(Suite suite, CaseResult result) {
        bySuite.computeIfAbsent(suite.name(), _ -> new ArrayList<>()).add(result);
        if (verbose || result.status() == Status.FAILED) {
            out.printf(
                    Locale.ROOT, "%s %.2f s [%s] %s%n", result.status(), result.seconds(), suite.name(), result.name());
            out.print(result.detail().indent(4));
        }
    }

    /** Prints the table, and returns true if some test ran and none failed. */
    synchronized boolean finish() {
        List<CaseResult> all = bySuite.values().stream().flatMap(List::stream).toList();
        Map<String, Long> reasons = all.stream()
                .filter(result -> result.status() == Status.SKIPPED)
                .collect(
                        groupingBy(result -> result.detail().lines().findFirst().orElse(""), TreeMap::new, counting()));
        if (!reasons.isEmpty()) {
            out.println("Skipped:");
            reasons.forEach((reason, count) -> out.printf(Locale.ROOT, "%6d  %.110s%n", count, reason));
            out.println();
        }
        out.printf("%-40s %8s %8s %8s %8s%n", "Suite", "Passed", "Failed", "Skipped", "Seconds");
        bySuite.forEach((suite, results) -> row(
                suite,
                results,
                results.stream().mapToDouble(CaseResult::seconds).sum()));
        row("All, by the wall clock", all, (System.nanoTime() - start) * 1e-9);
        bySuite.forEach((suite, results) -> results.stream()
                .filter(result -> result.status() == Status.FAILED)
                .forEach(result -> out.println("FAILED [" + suite + "] " + result.name())));
        if (all.isEmpty()) {
            out.println("No test was found.");
        }
        return !all.isEmpty() && count(all, Status.FAILED) == 0;
    }

    private void row(String name, List<CaseResult> results, double seconds) {
        out.printf(
                Locale.ROOT,
                "%-40s %8d %8d %8d %8.0f%n",
                name,
                count(results, Status.PASSED),
                count(results, Status.FAILED),
                count(results, Status.SKIPPED),
                seconds);
    }

    private static long count(List<CaseResult> results, Status status) {
        return results.stream().filter(result -> result.status() == status).count();
    }
}
