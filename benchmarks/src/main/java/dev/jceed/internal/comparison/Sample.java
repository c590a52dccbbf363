package dev.jceed.internal.comparison;

import dev.jceed.internal.bakeoff.CheckValues;
import dev.jceed.internal.bakeoff.Choices;
import java.util.Locale;

/**
 * One time in a study other than the bake-off: one row of {@code studies.csv}.
 *
 * @param baseline true for what jceed is compared with: libCEED, or for {@code deterministic} jceed's default
 * @param setting the resource, and the layout where there is a choice
 */
record Sample(Study study, Job job, boolean baseline, String setting, double seconds, CheckValues checks) {
    static final String CSV_HEADER = "study,case,unknowns,least_bytes,norm_u,side,setting,seconds,u_dot_v,norm_v";

    /**
     * What was timed. Its name has no comma, and tells it from the study's others.
     *
     * @param leastBytes the least traffic of a call, or 0 if that is not known
     */
    record Job(String name, long unknowns, long leastBytes, double inputNorm) {}

    double gdofPerSecond() {
        return 1e-9 * job.unknowns / seconds;
    }

    double gigabytesPerSecond() {
        return 1e-9 * job.leastBytes / seconds;
    }

    String toCsv() {
        return String.format(
                Locale.ROOT,
                "%s,%s,%d,%d,%.6e,%s,%s,%.6e,%.15e,%.15e",
                study,
                job.name,
                job.unknowns,
                job.leastBytes,
                job.inputNorm,
                side(),
                setting,
                seconds,
                checks.uDotV(),
                checks.normV());
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%s, %s, %s on %s: %.3g s", study, job.name, side(), setting, seconds);
    }

    private String side() {
        return baseline ? "baseline" : "jceed";
    }

    /** Reads a row, or throws {@link IllegalArgumentException}. */
    static Sample fromCsv(String row) {
        String[] cells = row.split(",", -1);
        if (cells.length != CSV_HEADER.split(",", -1).length || !cells[5].matches("baseline|jceed")) {
            throw new IllegalArgumentException("'" + row + "' is not a row with the columns " + CSV_HEADER);
        }
        Sample sample = new Sample(
                Choices.named(cells[0], Study.values()),
                new Job(cells[1], Long.parseLong(cells[2]), Long.parseLong(cells[3]), Double.parseDouble(cells[4])),
                cells[5].equals("baseline"),
                cells[6],
                Double.parseDouble(cells[7]),
                new CheckValues(Double.parseDouble(cells[8]), Double.parseDouble(cells[9])));
        // First calls come in whole milliseconds.
        boolean timed = sample.seconds > 0 || (sample.seconds == 0 && sample.study == Study.FIRST_CALL);
        if (!timed || sample.job.unknowns < 1) {
            throw new IllegalArgumentException("'" + row + "' needs a positive time and a positive size");
        }
        return sample;
    }
}
