package dev.jceed.internal.cli;

import dev.jceed.internal.bakeoff.Case;
import dev.jceed.internal.bakeoff.Measurement;
import dev.jceed.internal.bakeoff.Result;
import java.util.Locale;

/** The output of {@code jceed bp}, as a table or as CSV. The columns on memory follow the others on request. */
record BpFormat(boolean csv, boolean memory) {
    private static final String HEADER =
            "BP degree    elements   unknowns  first s   median us   GDOF/s    GB/s          u.v         |v|";
    private static final String MEMORY_HEADER = "   held MB  least MB  ratio  heap B/apply";

    String header() {
        return csv
                ? Result.CSV_HEADER + (memory ? ",held_bytes,least_bytes,heap_bytes_per_apply" : "")
                : HEADER + (memory ? MEMORY_HEADER : "");
    }

    String row(Measurement measured) {
        Result result = measured.result();
        return (csv ? result.toCsv() : times(result)) + (memory ? memory(measured) : "");
    }

    private static String times(Result result) {
        Case posed = result.posed();
        return String.format(
                Locale.ROOT,
                "%2d %6d %11s %10d %8.3f %11.2f %8.4f %7.1f %12.5e %11.5e",
                posed.problem().number(),
                posed.degree(),
                posed.box(),
                posed.unknowns(),
                result.firstCall(),
                1e6 * result.median(),
                result.gdofPerSecond(),
                result.gigabytesPerSecond(),
                result.checks().uDotV(),
                result.checks().normV());
    }

    private String memory(Measurement measured) {
        long held = measured.memoryBytes();
        long least = measured.result().posed().leastBytes();
        double heap = measured.heapBytesPerApply();
        return csv
                ? String.format(Locale.ROOT, ",%d,%d,%.1f", held, least, heap)
                : String.format(
                        Locale.ROOT,
                        " %9.2f %9.2f %6.3f %13.1f",
                        1e-6 * held,
                        1e-6 * least,
                        (double) held / least,
                        heap);
    }
}
