package dev.jceed;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.Writer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Writes a matrix in the coordinate form of the Matrix Market format. A failure leaves an earlier file as it was. */
final class MatrixMarket {
    private MatrixMarket() {}

    static void write(Path file, CompressedPattern pattern, VectorView values) throws IOException {
        Path temporary = file.toAbsolutePath().resolveSibling("." + UUID.randomUUID() + ".tmp");
        try {
            try (Writer out = Files.newBufferedWriter(temporary, US_ASCII, StandardOpenOption.CREATE_NEW)) {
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
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            IOException failure = new IOException("cannot write the matrix to " + file + ": " + e, e);
            try {
                Files.deleteIfExists(temporary);
            } catch (IOException another) {
                failure.addSuppressed(another);
            }
            throw failure;
        }
    }
}
