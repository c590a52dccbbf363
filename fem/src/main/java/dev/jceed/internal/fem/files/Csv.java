package dev.jceed.internal.fem.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Named columns of numbers as comma-separated values, in UTF-8 and in no locale. */
public final class Csv {
    private Csv() {}

    /** Writes one column or more, all of one length. */
    public static void write(OutputStream out, List<String> names, List<double[]> columns) throws IOException {
        line(out, names.stream().map(Csv::quoted));
        for (int i = 0; i < columns.getFirst().length; i++) {
            int row = i;
            line(out, columns.stream().map(column -> Double.toString(column[row])));
        }
    }

    private static String quoted(String name) {
        return name.matches("[^\",\r\n]*") ? name : '"' + name.replace("\"", "\"\"") + '"';
    }

    private static void line(OutputStream out, Stream<String> cells) throws IOException {
        out.write(cells.collect(Collectors.joining(",", "", "\n")).getBytes(UTF_8));
    }
}
