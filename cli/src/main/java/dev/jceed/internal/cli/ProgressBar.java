package dev.jceed.internal.cli;

import dev.jceed.fem.Ranks;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.LongSupplier;

/** One line on a terminal that says how far the work is. Closing erases it. A pipe or a file gets nothing. */
final class ProgressBar implements AutoCloseable {
    private static final int BAR = 20;
    /** A line that wrapped could not be drawn over. */
    private static final int COLUMNS = 79;

    private static final long PAUSE_NANOS = 100_000_000;

    private final PrintWriter terminal;
    private final LongSupplier clock;
    private String stage = "";
    private boolean hasBar;
    private long drawnAt;

    ProgressBar(Writer terminal, LongSupplier nanoseconds) {
        this.terminal = new PrintWriter(terminal);
        clock = nanoseconds;
    }

    static ProgressBar onStandardError() {
        return new ProgressBar(
                Ranks.world().rank() == 0 && isTerminal()
                        ? new PrintWriter(System.err, false, System.err.charset())
                        : Writer.nullWriter(),
                System::nanoTime);
    }

    /** {@code System.console()} speaks of standard input and output, which may well be redirected. */
    private static boolean isTerminal() {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return device.matches("/dev/(pts/|tty|console).*") && !"dumb".equals(System.getenv("TERM"));
        } catch (IOException _) {
            return false;
        }
    }

    /** Starts a part of the work. */
    void stage(String name) {
        stage = name;
        hasBar = false;
        phase("");
    }

    /** Says what the current stage is busy with, until that stage has a bar. */
    void phase(String path) {
        if (!hasBar) {
            draw(stage + (path.isEmpty() ? "" : ": ") + path + "...");
        }
    }

    /** Shows a bar for the current stage, at most ten times a second. */
    void advance(double fraction, String detail) {
        hasBar = true;
        if (clock.getAsLong() - drawnAt >= PAUSE_NANOS) {
            int percent = (int) (100 * Math.clamp(fraction, 0, 1));
            int filled = percent * BAR / 100;
            String bar = "#".repeat(filled) + "-".repeat(BAR - filled);
            draw(String.format(Locale.ROOT, "%s [%s] %3d%% %s", stage, bar, percent, detail));
        }
    }

    /** As {@link #advance}, for an iteration that gains digits at a steady rate. Both numbers are relative to its start. */
    void converge(long iteration, double residual, double tolerance) {
        if (iteration == 0) {
            stage("Solving");
        }
        advance(
                Math.log(residual) / Math.log(tolerance),
                String.format(Locale.ROOT, "iteration %d, residual %.1e", iteration, residual));
    }

    /** The cursor goes back to the start, so that a message from elsewhere overwrites the line. */
    private void draw(String line) {
        terminal.print(line.substring(0, Math.min(line.length(), COLUMNS)) + "\033[K\r");
        terminal.flush();
        drawnAt = clock.getAsLong();
    }

    @Override
    public void close() {
        draw("");
    }
}
