package dev.jceed.internal.fem.gmsh;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;

/** A stream with look-ahead, which knows its line and its offset. It hides a byte order mark. */
final class ByteInput {
    static final int END = -1;

    private static final int HEAD = 4096;
    private static final int BLOCK = 1 << 16;
    private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";

    private final InputStream stream;
    private final String head;
    private byte[] buffer = new byte[BLOCK];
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
            lookAhead(1);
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

    /** Has the {@link #buffer} hold so many bytes from the {@link #position} on, and returns how many of them exist. */
    int lookAhead(int wanted) throws IOException {
        int held = limit - position;
        if (held < wanted) {
            int size = wanted + BLOCK;
            byte[] target = size > buffer.length ? new byte[size] : buffer;
            System.arraycopy(buffer, position, target, 0, held);
            buffer = target;
            passed += position;
            position = 0;
            limit = held + stream.readNBytes(buffer, held, size - held);
        }
        return Math.min(wanted, limit - position);
    }

    byte[] buffer() {
        return buffer;
    }

    int position() {
        return position;
    }

    /** Takes bytes that have been looked at, among which so many lines end. */
    void pass(int count, int lines) {
        position += count;
        line += lines;
        previous = 0;
    }

    long line() {
        return line;
    }

    long offset() {
        return passed + position;
    }
}
