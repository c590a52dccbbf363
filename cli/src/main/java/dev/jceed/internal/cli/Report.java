package dev.jceed.internal.cli;

import dev.jceed.fem.Ranks;
import dev.jceed.fem.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;

/** What a solve prints, both as rows of text and as JSON. It starts with the size of the problem and the time taken. */
class Report {
    final Json json = new Json();
    private final List<String> lines = new ArrayList<>();
    private final int nameWidth;
    private final String time;

    /** @param start the clock's nanoseconds when the work began */
    Report(String backend, Space space, long start, int nameWidth) {
        this.nameWidth = nameWidth;
        double seconds = (System.nanoTime() - start) / 1e9;
        json.put("backend", backend)
                .put("ranks", Ranks.world().count())
                .put("cells", space.mesh().totalCellCount())
                .put("degree", space.degree())
                .put("unknowns", space.distribution().totalLength())
                .put("seconds", seconds);
        row("unknowns", "%d, at degree %d", space.distribution().totalLength(), space.degree());
        time = String.format(Locale.ROOT, "%.2f, on %s", seconds, backend);
    }

    final void secondsRow() {
        row("seconds", "%s", time);
    }

    final void row(String name, String format, Object... values) {
        lines.add(
                String.format(Locale.ROOT, "%-" + nameWidth + "s", name) + String.format(Locale.ROOT, format, values));
    }

    /** Adds a number to both forms. Its key in the JSON is its name in lower case, with underscores. */
    final void number(String name, double value, DoubleFunction<String> format) {
        json.put(name.toLowerCase(Locale.ROOT).replace(' ', '_'), value);
        row(name, "%s", format.apply(value));
    }

    final String text() {
        return String.join("\n", lines);
    }
}
