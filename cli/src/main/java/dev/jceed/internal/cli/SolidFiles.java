package dev.jceed.internal.cli;

import dev.jceed.Ceed;
import dev.jceed.fem.Analysis;
import dev.jceed.fem.Deformation;
import dev.jceed.fem.Field;
import dev.jceed.fem.Ranks;
import dev.jceed.fem.Simulation;
import dev.jceed.fem.Vtu;
import dev.jceed.fem.VtuSeries;
import dev.jceed.internal.timing.Timeline;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The files of {@code jceed solid}, and when each is written. None that exists is touched before a step has succeeded. */
final class SolidFiles {
    static final List<String> FOR_RUNS = List.of("--monitor", "--monitor-plot", "--checkpoint", "--restart", "--every");

    private static final System.Logger LOG = System.getLogger(SolidFiles.class.getName());

    /** The whole table is written each time, which after each of many short steps would take longer than they do. */
    private static final long TABLE_PAUSE_NANOS = 2_000_000_000L;

    /** It must also have grown by this factor, so that the bytes written stay in proportion to the steps. */
    private static final double TABLE_GROWTH = 1.02;

    @Option(
            names = "--output",
            paramLabel = "FILE",
            description =
                    "For ParaView: FILE.vtu has the last step or the modes, and FILE.pvd is a series of all steps."
                            + " Several ranks write .pvtu for .vtu, and a piece each.")
    private @Nullable Path output;

    @Option(
            names = "--monitor",
            paramLabel = "FILE.csv",
            description = "Write energies, probes and reactions at each step.")
    private @Nullable Path table;

    @Option(names = "--monitor-plot", paramLabel = "FILE.png", description = "Draw them over time.")
    private @Nullable Path curves;

    @Option(names = "--checkpoint", paramLabel = "FILE.ckpt", description = "Keep the run's state, for --restart.")
    private @Nullable Path checkpoint;

    @Option(
            names = "--restart",
            paramLabel = "FILE.ckpt",
            description = "Go on from a checkpoint of the same problem. If --checkpoint names the same file and it does"
                    + " not exist yet, start from the beginning.")
    private @Nullable Path restart;

    @Option(
            names = "--overwrite",
            description = "Replace the checkpoint, the series and the monitor table of an earlier run.")
    private boolean overwrite;

    @Option(
            names = "--every",
            paramLabel = "N",
            description = "Write the series and the checkpoint every N steps. Default: 1.")
    private int every = 1;

    void check() {
        if (output != null && !isSeries() && !output.toString().matches("(?is).*\\.p?vtu")) {
            throw new IllegalArgumentException(
                    "--output needs a name that ends in .vtu, .pvtu or .pvd, not '" + output + "'");
        }
        Destination.check("--output", output, ".pvd", ".vtu", ".pvtu");
        Destination.check("--monitor", table, ".csv");
        Destination.check("--monitor-plot", curves, ".png");
        Destination.check("--checkpoint", checkpoint, ".ckpt");
        if (every < 1) {
            throw new IllegalArgumentException("--every must be at least 1, but is " + every);
        }
    }

    private boolean isSeries() {
        return output != null && output.toString().endsWith(".pvd");
    }

    /** Refuses to replace what an earlier run recorded step by step, unless this one goes on with it or is told to. */
    void checkNothingIsLost() throws IOException {
        if (overwrite) {
            return;
        }
        boolean resumes = resumes();
        if (!restartsFromOwnCheckpoint()) {
            RunRecords.checkAbsent("--checkpoint", checkpoint, "Give --restart " + checkpoint + " to go on from it");
        }
        if (!resumes) {
            String cure = restart == null
                    ? "Choose another name, go on with its run by --restart"
                    : "The checkpoint " + restart + " to go on from does not exist, so choose another name";
            if (output != null && isSeries()) {
                RunRecords.checkSeriesAbsent("--output", output, cure);
            }
            RunRecords.checkAbsent("--monitor", table, cure);
        }
    }

    private boolean restartsFromOwnCheckpoint() throws IOException {
        return restart != null && checkpoint != null && Destination.isSame(restart, checkpoint);
    }

    /** A job that is requeued passes one command line every time, and the first time it has no checkpoint yet. */
    private boolean resumes() throws IOException {
        return restart != null
                && (!restartsFromOwnCheckpoint() || Ranks.world().max(Files.exists(restart) ? 1 : 0) > 0);
    }

    Simulation start(Analysis analysis, Ceed ceed) throws IOException {
        return restart != null && resumes() ? analysis.resume(ceed, restart) : analysis.start(ceed);
    }

    /** Takes the remaining steps. A checkpoint follows its step's output, so a restart never leaves a gap in the series. */
    void follow(Simulation run) throws IOException {
        Deformation first = run.state();
        VtuSeries series = output == null || !isSeries()
                ? null
                : first.step() == 0 ? VtuSeries.start(output) : VtuSeries.resume(output, first.time());
        if (restart != null && !resumes()) {
            LOG.log(Level.INFO, "{0} does not exist yet, so the run starts from the beginning", restart);
            // Before any other file, so that the same command can go on wherever this one is killed.
            run.checkpoint(restart);
        }
        long tableWritten = System.nanoTime();
        int tableSteps = 0;
        while (!run.isFinished()) {
            Deformation now = advance(run, first.step());
            if (now.step() % every == 0 || run.isFinished()) {
                try (var _ = Timeline.phase("output")) {
                    if (series != null) {
                        begin(series, first).add(now.time(), now.vtu());
                    }
                    if (checkpoint != null) {
                        run.checkpoint(checkpoint);
                    }
                }
            }
            if (table != null
                    && Ranks.world().rank() == 0
                    && now.step() >= TABLE_GROWTH * tableSteps
                    && System.nanoTime() - tableWritten > TABLE_PAUSE_NANOS) {
                run.history().writeCsv(table);
                tableWritten = System.nanoTime();
                tableSteps = now.step();
            }
        }
        if (series != null) {
            begin(series, first);
        }
    }

    private static VtuSeries begin(VtuSeries series, Deformation first) throws IOException {
        if (series.times().isEmpty()) {
            series.add(first.time(), first.vtu());
        }
        return series;
    }

    /** Takes a step. On a failure it first writes the monitors, since the steps that led there help to explain it. */
    private Deformation advance(Simulation run, int firstStep) {
        try {
            return run.advance();
        } catch (RuntimeException failure) {
            try {
                if (run.state().step() > firstStep) {
                    writeMonitors(run);
                }
            } catch (IOException unwritten) {
                LOG.log(Level.WARNING, "the monitors were not written: {0}", unwritten.getMessage());
            }
            throw failure;
        }
    }

    private void writeMonitors(Simulation run) throws IOException {
        if (Ranks.world().rank() > 0) {
            return;
        }
        if (table != null) {
            run.history().writeCsv(table);
        }
        if (curves != null) {
            run.history().write(curves);
        }
    }

    void write(Simulation finished, Deformation last) throws IOException {
        writeMonitors(finished);
        if (output != null && !isSeries()) {
            last.vtu().write(output);
        }
    }

    /** In a series, a mode's number stands for the time. */
    void writeModes(Vtu all, List<Field> shapes) throws IOException {
        if (output == null) {
            return;
        }
        if (!isSeries()) {
            all.write(output);
            return;
        }
        VtuSeries series = VtuSeries.start(output);
        for (int mode = 0; mode < shapes.size(); mode++) {
            series.add(mode + 1, Vtu.of("displacement", shapes.get(mode)));
        }
    }
}
