package dev.jceed.internal.fem.gmsh;

import dev.jceed.internal.fem.gmsh.Batch.Layout;
import dev.jceed.internal.loop.Loops;
import dev.jceed.internal.loop.Searches;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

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
    public void peek(Layout layout, int most, Batch batch) throws IOException {
        int each = length(layout);
        batch.reset(layout, bytes.lookAhead(most * each) / each);
        ByteBuffer source = ByteBuffer.wrap(bytes.buffer(), bytes.position(), batch.count * each)
                .slice()
                .order(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        if (each == Long.BYTES * batch.width) {
            source.asLongBuffer().get(batch.fields, 0, batch.count * batch.width);
        } else {
            Loops.host().forEach(batch.count, source.limit(), record -> widen(source, layout, batch, record));
        }
        batch.count = Math.min(batch.count, Searches.first(batch.count, batch.width, record -> {
            for (int column = 0; column < batch.width; column++) {
                if (!layout.allows(column, batch.whole(record, column))) {
                    return true;
                }
            }
            return false;
        }));
    }

    private void widen(ByteBuffer source, Layout layout, Batch batch, int record) {
        for (int column = 0, at = record * length(layout); column < batch.width; column++) {
            boolean signed = column < layout.integers();
            boolean narrow = signed || (sizeBytes == Integer.BYTES && column < batch.width - layout.reals());
            long value = narrow ? source.getInt(at) : source.getLong(at);
            batch.fields[record * batch.width + column] = narrow && !signed ? value & 0xFFFFFFFFL : value;
            at += narrow ? Integer.BYTES : Long.BYTES;
        }
    }

    private int length(Layout layout) {
        return Integer.BYTES * layout.integers() + sizeBytes * layout.sizes() + Double.BYTES * layout.reals();
    }

    @Override
    public void pass(Layout layout, int records) {
        bytes.pass(records * length(layout), 0);
    }

    @Override
    public IllegalArgumentException error(String cause) {
        return new IllegalArgumentException(file + ", byte " + start + ": " + cause);
    }
}
