package dev.jceed.internal.cli;

import java.io.PrintWriter;
import picocli.CommandLine.Option;

/** The options of every command that ends with a report. */
final class ReportOptions {
    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Option(names = "--timings", description = "Add the wall time of each phase.")
    private boolean timed;

    boolean isJson() {
        return json;
    }

    void print(Json report, Timings timings, PrintWriter out) {
        out.println(timed ? report.put("timings", timings.json()) : report);
    }

    void print(String report, Timings timings, PrintWriter out) {
        out.println(timed ? report + "\n\n" + timings.text() : report);
    }
}
