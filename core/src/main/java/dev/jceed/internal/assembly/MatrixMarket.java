package dev.jceed.internal.assembly;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.IntBuffer;
import java.util.function.IntToDoubleFunction;

/** Writes a matrix in the coordinate form of the Matrix Market format. */
public final class MatrixMarket {
    private MatrixMarket() {}

    /** Writes compressed rows, in which entry i has the value {@code values(i)}. */
    public static void write(
            OutputStream stream, IntBuffer starts, IntBuffer columns, int columnCount, IntToDoubleFunction values)
            throws IOException {
        int rowCount = starts.limit() - 1;
        try (Writer out = new BufferedWriter(new OutputStreamWriter(stream, US_ASCII))) {
            out.write("%%MatrixMarket matrix coordinate real general\n");
            out.write(rowCount + " " + columnCount + " " + columns.limit() + "\n");
            for (int row = 0; row < rowCount; row++) {
                for (int i = starts.get(row); i < starts.get(row + 1); i++) {
                    out.write((row + 1) + " " + (columns.get(i) + 1) + " " + values.applyAsDouble(i) + "\n");
                }
            }
        }
    }
}
