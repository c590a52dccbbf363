package dev.jceed.fem;

import dev.jceed.FileReplacement;
import dev.jceed.internal.fem.ranks.Collectives;
import dev.jceed.internal.fem.vtk.CollectionFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A time series for ParaView: {@code name.pvd}, which lists {@code name_0000.vtu} and the later steps beside it. At any
 * moment the list names only complete files of this run, so there is nothing to close. For one thread at a time. A step of
 * several ranks is a .pvtu file.
 */
public final class VtuSeries {
    private final CollectionFile collection;
    private final List<CollectionFile.Step> steps = new ArrayList<>();

    /** Whether the file may list steps of an earlier run, which are about to be overwritten. */
    private boolean stale;

    private VtuSeries(Path file) throws IOException {
        collection = new CollectionFile(file);
        FileReplacement.check(file);
        stale = Files.exists(file);
    }

    /**
     * A series with no steps. An earlier one of this name stays until the first is added.
     *
     * @throws IllegalArgumentException unless the name ends in .pvd
     * @throws IOException if the file could not be written
     */
    public static VtuSeries start(Path file) throws IOException {
        return new VtuSeries(file);
    }

    /**
     * As {@link #start}, but keeps the steps up to and including a time, if the file exists: for a run that restarts.
     *
     * @throws IOException also if the file is not such a series
     */
    public static VtuSeries resume(Path file, double time) throws IOException {
        VtuSeries series = new VtuSeries(file);
        if (series.stale) {
            series.collection.read().stream()
                    .takeWhile(earlier -> earlier.time() <= time)
                    .forEachOrdered(series.steps::add);
        }
        return series;
    }

    /** The times of the steps so far. */
    public List<Double> times() {
        return steps.stream().map(CollectionFile.Step::time).toList();
    }

    /**
     * Writes one more step. After a failure the series has the steps that it had.
     *
     * @throws IllegalArgumentException unless the time is finite, and later than the last
     */
    public void add(double time, Vtu step) throws IOException {
        addStep(time, step.ranks(), step::write);
    }

    /** As {@link #add(double, Vtu)}, for material points. */
    public void add(double time, PointSnapshot step) throws IOException {
        addStep(time, Collectives.ALONE, step::write);
    }

    private interface Step {
        void write(Path file) throws IOException;
    }

    private void addStep(double time, Collectives ranks, Step step) throws IOException {
        if (!Double.isFinite(time)
                || (!steps.isEmpty() && time <= steps.getLast().time())) {
            throw new IllegalArgumentException("the times of a series must be finite and rise, and " + time
                    + (steps.isEmpty()
                            ? " comes first"
                            : " follows " + steps.getLast().time()));
        }
        if (ranks.any(stale)) {
            ranks.onFirst(() -> collection.write(steps));
            stale = false;
        }
        step.write(collection.step(steps.size(), !ranks.isAlone()));
        steps.add(new CollectionFile.Step(time, !ranks.isAlone()));
        try {
            ranks.onFirst(() -> collection.append(steps));
        } catch (IOException | RuntimeException failure) {
            steps.removeLast();
            throw failure;
        }
    }
}
