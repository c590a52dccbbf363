package dev.jceed.internal.cli;

import dev.jceed.internal.timing.KernelWork;
import dev.jceed.internal.timing.Timeline;
import dev.jceed.internal.timing.Timeline.Total;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The wall time of a run from the start of its JVM, and the phases that add up to it. */
record Timings(double seconds, List<Total> phases) {
    /** A remainder under this many seconds would print as zero. */
    private static final double NEGLIGIBLE = 0.0005;

    /** @param begun the clock's nanoseconds when the timeline began */
    static Timings until(Timeline timeline, long begun) {
        double seconds = ManagementFactory.getRuntimeMXBean().getUptime() / 1e3;
        long now = System.nanoTime();
        List<Total> phases = new ArrayList<>();
        phases.add(single("JVM start", Math.max(0, seconds - (now - Conventions.LOADED) / 1e9)));
        phases.add(single("options", (begun - Conventions.LOADED) / 1e9));
        phases.addAll(timeline.totals());
        return new Timings(seconds, withRemainder(phases, seconds));
    }

    private static Total single(String name, double seconds) {
        return new Total(name, seconds, 1, List.of());
    }

    /** Adds what the parts leave of the whole as one more, at every depth. */
    private static List<Total> withRemainder(List<Total> parts, double whole) {
        List<Total> all = new ArrayList<>();
        double rest = whole;
        for (Total part : parts) {
            all.add(new Total(part.name(), part.seconds(), part.calls(), withRemainder(part.parts(), part.seconds())));
            rest -= part.seconds();
        }
        if (!parts.isEmpty() && rest >= NEGLIGIBLE) {
            all.add(single("other", rest));
        }
        return all;
    }

    Json json() {
        Json kernels = new Json();
        for (KernelWork work : KernelWork.values()) {
            kernels.put(name(work), new Json().put("count", work.count()).put("seconds", work.seconds()));
        }
        return new Json().put("phases", json(phases)).put("kernels", kernels);
    }

    private static List<Json> json(List<Total> phases) {
        return phases.stream()
                .map(phase -> new Json()
                        .put("name", phase.name())
                        .put("seconds", phase.seconds())
                        .put("calls", phase.calls())
                        .put("parts", json(phase.parts())))
                .toList();
    }

    String text() {
        List<String> lines = new ArrayList<>(List.of(row("phase", "seconds", "calls")));
        addRows(phases, "", lines);
        lines.add(row("total", seconds, ""));
        for (KernelWork work : KernelWork.values()) {
            lines.add(row("kernels " + name(work), work.seconds(), work.count()));
        }
        return String.join("\n", lines);
    }

    private static void addRows(List<Total> phases, String indent, List<String> lines) {
        for (Total phase : phases) {
            lines.add(row(indent + phase.name(), phase.seconds(), phase.calls() > 1 ? phase.calls() : ""));
            addRows(phase.parts(), indent + "  ", lines);
        }
    }

    private static String row(String name, Object seconds, Object calls) {
        Object time = seconds instanceof Double value ? String.format(Locale.ROOT, "%.3f", value) : seconds;
        return String.format(Locale.ROOT, "%-28s %8s %7s", name, time, calls).stripTrailing();
    }

    private static String name(KernelWork work) {
        return work.name().toLowerCase(Locale.ROOT);
    }
}
