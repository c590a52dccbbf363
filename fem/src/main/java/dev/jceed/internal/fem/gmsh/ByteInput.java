package dev.jceed.internal.fem.gmsh;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;

/** A stream with one byte of look-ahead, which knows its line and its offset. It hides a byte order mark. */
final class ByteInput {
    static final int END = -1;

    private static final int HEAD = 4096;
    private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";

    private final byte[] buffer = new byte[1 << 16];
    private final InputStream stream;
    private final String head;
    private int position;
    private int limit;
    private long passed;
    private long line = 1;
    private int previous;

    ByteInput(InputStream stream) throws IOException {
        this.stream = stream;
        limit = stream.readNBytes(buffer, 0, buffer.length);
        String start = new String(buffer, 0, Math.min(limit, HEAD), ISO_8859_1);
        position = start.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0;
        head = start.substring(position);
    }

    /** The first bytes, each as one character. */
    String head() {
        return head;
    }

    int peek() throws IOException {
        if (position == limit) {
            passed += limit;
            position = 0;
            limit = stream.readNBytes(buffer, 0, buffer.length);
        }
        return position < limit ? buffer[position] & 0xFF : END;
    }

    int next() throws IOException {
        int next = peek();
        if (next != END) {
            position++;
            if (next == '\r' || (next == '\n' && previous != '\r')) {
                line++;
            }
            previous = next;
        }
        return next;
    }

    long line() {
        return line;
    }

    long offset() {
        return passed + position;
    }
}
