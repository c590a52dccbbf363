package dev.jceed.internal.cli;

import dev.jceed.BackendReport;
import dev.jceed.Ceed;
import dev.jceed.fem.Ranks;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A missing backend is a finding, not a failure, so the status is 0 on a machine with no GPU too. */
@Command(name = "doctor", description = "Show each backend: its libraries and devices, or why it cannot run.")
@SuppressWarnings("NullAway.Init") // picocli sets the field
final class DoctorCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Override
    public void run() {
        PrintWriter out = spec.commandLine().getOut();
        out.println(Main.Version.text() + " on Java " + Runtime.version() + ", " + System.getProperty("os.name") + " "
                + System.getProperty("os.arch"));
        Ranks ranks = Ranks.world();
        if (ranks.count() > 1) {
            out.println("MPI works on " + ranks.count() + " ranks. This is what rank 0 finds.");
        }
        for (BackendReport backend : Ceed.backends()) {
            out.println();
            out.println(backend.resource() + ": " + (backend.available() ? "available" : "not available"));
            backend.details().stream().flatMap(String::lines).forEach(line -> out.println("  " + line));
        }
    }
}
