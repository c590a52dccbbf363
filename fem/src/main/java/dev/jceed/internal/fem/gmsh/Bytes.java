package dev.jceed.internal.fem.gmsh;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** A stream with one byte of look-ahead, which knows its line and its offset. It hides a byte order mark. */
final class Bytes {
    static final int END = -1;

    private final byte[] buffer = new byte[1 << 16];
    private InputStream stream;
    private int position;
    private int limit;
    private long passed;
    private long line = 1;
    private int previous;

    Bytes(InputStream stream) throws IOException {
        this.stream = stream;
        limit = stream.readNBytes(buffer, 0, 3);
        int start = ((buffer[0] & 0xFF) << 16) | ((buffer[1] & 0xFF) << 8) | (buffer[2] & 0xFF);
        if (start == 0xEFBBBF) {
            position = 3;
        } else if (start >> 8 == 0xFFFE || start >> 8 == 0xFEFF) {
            ByteArrayOutputStream all = new ByteArrayOutputStream();
            all.write(buffer, 0, limit);
            stream.transferTo(all);
            this.stream = new ByteArrayInputStream(all.toString(UTF_16).getBytes(UTF_8));
            limit = 0;
        }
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
