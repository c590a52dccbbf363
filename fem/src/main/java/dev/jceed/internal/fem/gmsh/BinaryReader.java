package dev.jceed.internal.fem.gmsh;

import java.io.IOException;

/** Reads binary numbers, in the byte order of the machine that wrote the file. */
final class BinaryReader implements NumberReader {
    private final ByteInput bytes;
    private final String file;
    private final int sizeBytes;
    private boolean bigEndian;
    private long start;

    /** Reads the number 1, which shows the byte order. */
    BinaryReader(ByteInput bytes, String file, int sizeBytes) throws IOException {
        this.bytes = bytes;
        this.file = file;
        this.sizeBytes = sizeBytes;
        int one = integer("the mark of the byte order");
        bigEndian = one == Integer.reverseBytes(1);
        if (one != 1 && !bigEndian) {
            throw error("the header says that the file is binary, but no mark of the byte order follows it");
        }
    }

    private long bits(int count, String what) throws IOException {
        start = bytes.offset();
        long bits = 0;
        for (int i = 0; i < count; i++) {
            long next = bytes.next();
            if (next == ByteInput.END) {
                throw truncated(what);
            }
            bits |= next << (Byte.SIZE * (bigEndian ? count - 1 - i : i));
        }
        return bits;
    }

    @Override
    public int integer(String what) throws IOException {
        return (int) bits(Integer.BYTES, what);
    }

    @Override
    public long size(String what) throws IOException {
        long size = bits(sizeBytes, what);
        if (size < 0) {
            throw error(what + " is out of range: " + Long.toUnsignedString(size));
        }
        return size;
    }

    @Override
    public double real(String what) throws IOException {
        double real = Double.longBitsToDouble(bits(Double.BYTES, what));
        if (!Double.isFinite(real)) {
            throw error(what + " must be finite, not " + real);
        }
        return real;
    }

    @Override
    public void skipReals(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            bits(Double.BYTES, "a number");
        }
    }

    @Override
    public IllegalArgumentException error(String cause) {
        return new IllegalArgumentException(file + ", byte " + start + ": " + cause);
    }
}
