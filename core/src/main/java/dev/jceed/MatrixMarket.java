package dev.jceed;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.IntBuffer;

/** Writes a matrix in the coordinate form of the Matrix Market format. */
final class MatrixMarket {
    private MatrixMarket() {}

    static void write(OutputStream stream, CompressedPattern pattern, VectorView values) throws IOException {
        try (Writer out = new BufferedWriter(new OutputStreamWriter(stream, US_ASCII))) {
            out.write("%%MatrixMarket matrix coordinate real general\n");
            out.write(pattern.rowCount() + " " + pattern.columnCount() + " " + pattern.size() + "\n");
            IntBuffer starts = pattern.rowStarts();
            IntBuffer columns = pattern.columns();
            for (int row = 0; row < pattern.rowCount(); row++) {
                for (int i = starts.get(row); i < starts.get(row + 1); i++) {
                    out.write((row + 1) + " " + (columns.get(i) + 1) + " " + values.get(i) + "\n");
                }
            }
        }
    }
}
