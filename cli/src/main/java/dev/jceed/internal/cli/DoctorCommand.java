package dev.jceed.internal.cli;

import dev.jceed.BackendReport;
import dev.jceed.Ceed;
import dev.jceed.fem.Ranks;
import dev.jceed.internal.bakeoff.Measurement;
import dev.jceed.internal.bakeoff.Size;
import java.io.PrintWriter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A missing backend is a finding, not a failure, so without {@code --check} the status is 0 with no GPU too. */
@Command(name = "doctor", description = "Show each backend: its libraries and devices, or why it cannot run.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class DoctorCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Option(
            names = "--check",
            description = "Then compute on one backend, compare with known answers, and time one operator.")
    private boolean check;

    @Mixin
    private BackendOption backend;

    @Option(
            names = "--size",
            paramLabel = "SIZE",
            description = "The unknowns of the operator that --check times, on all ranks together. Default: as in bp.")
    private @Nullable Size size;

    @Override
    public void run() {
        if (!check && !spec.commandLine().getParseResult().matchedOptions().isEmpty()) {
            throw new IllegalArgumentException("--backend and --size are for --check");
        }
        PrintWriter out = spec.commandLine().getOut();
        out.println(Main.Version.text() + " on Java " + Runtime.version() + ", " + System.getProperty("os.name") + " "
                + System.getProperty("os.arch"));
        Ranks ranks = Ranks.world();
        if (ranks.count() > 1) {
            out.println("MPI works on " + ranks.count() + " ranks. This is what rank 0 finds.");
        }
        for (BackendReport report : Ceed.backends()) {
            out.println();
            out.println(report.resource() + ": " + (report.available() ? "available" : "not available"));
            report.details().stream().flatMap(String::lines).forEach(line -> out.println("  " + line));
        }
        if (check) {
            try (Ceed ceed = backend.open()) {
                new NodeCheck(ceed, out).run(Objects.requireNonNullElse(size, Measurement.defaultSize(ceed)));
            }
        }
    }
}
