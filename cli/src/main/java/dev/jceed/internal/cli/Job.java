package dev.jceed.internal.cli;

import dev.jceed.Ceed;
import dev.jceed.internal.lifetime.Futures;
import dev.jceed.internal.timing.Timeline;
import java.io.PrintWriter;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One run of a command that solves. It opens the backend while the mesh is read, times the phases and shows them as
 * progress. It prints the report as it closes, so the time covers the files, and a full disk does not cost the numbers.
 */
final class Job implements AutoCloseable {
    final ProgressBar progress = ProgressBar.onStandardError();

    private final long begun = System.nanoTime();
    private final Timeline timeline = Timeline.record(progress::phase);
    private final CompletableFuture<Ceed> opening;
    private final ReportOptions options;
    private final PrintWriter out;
    private @Nullable Report report;

    Job(BackendOption backend, ReportOptions options, PrintWriter out) {
        this.options = options;
        this.out = out;
        opening = CompletableFuture.supplyAsync(
                backend::open, task -> Thread.ofPlatform().name("jceed-open").start(task));
        progress.stage("Setting up");
    }

    /** Waits for the backend, or throws what opening it threw. The job closes it. */
    Ceed ceed() {
        try (var _ = Timeline.phase("open")) {
            return Futures.join(opening);
        }
    }

    void report(Report results) {
        report = results;
        progress.stage("Writing");
    }

    @Override
    public void close() {
        try (timeline;
                progress;
                var _ = Timeline.phase("close")) {
            // A failure to open has been thrown by ceed(), or comes second to bad input.
            if (opening.handle((_, failure) -> failure == null).join()) {
                opening.join().close();
            }
        } finally {
            if (report != null) {
                report.print(options, Timings.until(timeline, begun), out);
            }
        }
    }
}
