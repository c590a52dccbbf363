package dev.jceed.internal.cli;

import dev.jceed.internal.bakeoff.Case;
import dev.jceed.internal.bakeoff.Measurement;
import dev.jceed.internal.bakeoff.Result;
import java.util.Locale;

/** The two forms of the output of {@code jceed bp}. The columns on memory follow the others on request. */
enum BpFormat {
    TABLE {
        @Override
        String header() {
            return "BP degree    elements   unknowns  first s   median us   GDOF/s    GB/s          u.v         |v|";
        }

        @Override
        String row(Result result) {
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

        @Override
        String memoryHeader() {
            return "   held MB  least MB  ratio  heap B/apply";
        }

        @Override
        String memory(Measurement measured) {
            double held = 1e-6 * measured.memoryBytes();
            double least = 1e-6 * measured.result().posed().leastBytes();
            return String.format(
                    Locale.ROOT, " %9.2f %9.2f %6.3f %13.1f", held, least, held / least, measured.heapBytesPerApply());
        }
    },

    CSV {
        @Override
        String header() {
            return Result.CSV_HEADER;
        }

        @Override
        String row(Result result) {
            return result.toCsv();
        }

        @Override
        String memoryHeader() {
            return ",held_bytes,least_bytes,heap_bytes_per_apply";
        }

        @Override
        String memory(Measurement measured) {
            return String.format(
                    Locale.ROOT,
                    ",%d,%d,%.1f",
                    measured.memoryBytes(),
                    measured.result().posed().leastBytes(),
                    measured.heapBytesPerApply());
        }
    };

    abstract String header();

    abstract String row(Result result);

    abstract String memoryHeader();

    abstract String memory(Measurement measured);
}
