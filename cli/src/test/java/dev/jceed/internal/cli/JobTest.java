package dev.jceed.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jceed.fem.CellShape;
import dev.jceed.fem.Mesh;
import dev.jceed.fem.Space;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import picocli.CommandLine;

class JobTest {
    private static final String FIRST_ROW = "unknowns 12, at degree 1";

    private static Job solved(PrintWriter out) {
        BackendOption backend = CommandLine.populateCommand(new BackendOption(), "--backend", "/cpu/self/ref");
        Job job = new Job(backend, new ReportOptions(), out);
        Report report = new Report("/cpu/self/ref", Space.scalar(Mesh.box(CellShape.QUADRILATERAL, 3, 2), 1), 9);
        report.secondsRow();
        job.report(report);
        return job;
    }

    /** A command whose files take for ever. */
    static final class EndlessWriting {
        private EndlessWriting() {}

        public static void main(String[] arguments) {
            PrintWriter out = new PrintWriter(System.out, true, System.out.charset());
            try (Job _ = solved(out)) {
                System.out.println("writing");
                new Semaphore(0).acquireUninterruptibly();
            }
        }
    }

    @Test
    void theReportIsPrintedThoughAFileFails() {
        StringWriter out = new StringWriter();

        assertThatThrownBy(() -> {
                    try (Job _ = solved(new PrintWriter(out))) {
                        throw new IOException("the disk is full");
                    }
                })
                .hasMessage("the disk is full");
        assertThat(out.toString()).containsOnlyOnce(FIRST_ROW);
    }

    @Test
    @Tag("extended")
    @Timeout(60)
    void theReportIsPrintedThoughTheProcessIsEndedWhileItWrites() throws IOException {
        Process command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "--class-path=" + System.getProperty("java.class.path"),
                        EndlessWriting.class.getName())
                .start();
        try {
            assertThat(command.inputReader().readLine()).isEqualTo("writing");
            // Unlike the process's own method, this leaves its output open.
            command.toHandle().destroy();

            assertThat(command.inputReader().lines()).containsOnlyOnce(FIRST_ROW);
        } finally {
            command.destroyForcibly();
        }
    }
}
