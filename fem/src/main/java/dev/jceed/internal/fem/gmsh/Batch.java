package dev.jceed.internal.fem.gmsh;

import java.io.IOException;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/**
 * Records of one layout that lie ahead of a reader, decoded on all cores. A batch ends before the first record that is at
 * all unusual. That one is then read by itself, so every error comes from one place and has its line or byte.
 */
final class Batch {
    /** A record's fields: what the format calls {@code int}s, then {@code size_t}s, then finite {@code double}s. */
    record Layout(int integers, int sizes, int reals) {
        int width() {
            return integers + sizes + reals;
        }

        /** Whether a field may have a value, which for a {@code double} is its bits. */
        boolean allows(int column, long value) {
            return column < integers
                    ? value >= -Integer.MAX_VALUE && value <= Integer.MAX_VALUE
                    : column < integers + sizes ? value >= 0 : Double.isFinite(Double.longBitsToDouble(value));
        }
    }

    /** Reads one record, which is the first of so many that are left. */
    interface SingleReader {
        void readOne(long left) throws IOException;
    }

    /** The fewest records that are worth a batch. */
    private static final int FEWEST = 64;

    private static final int MOST_FIELDS = 1 << 19;
    private static final int GROWTH = 8;

    /** As {@code [record][field]}. */
    long[] fields = new long[0];

    int width;
    int count;

    long whole(int record, int column) {
        return fields[record * width + column];
    }

    double real(int record, int column) {
        return Double.longBitsToDouble(whole(record, column));
    }

    /** Makes room for so many records. */
    void reset(Layout layout, int records) {
        width = layout.width();
        count = records;
        if (fields.length < records * width) {
            fields = new long[records * width];
        }
    }

    /**
     * Reads so many records. A batch grows only while the last was taken whole, so the work that is wasted stays in
     * proportion to the file. The last record is read by itself, which leaves the reader's place exact.
     *
     * @param expected gives the layout that the next records are expected to have
     * @param taker takes a batch's first records, up to any that {@code single} should judge, and returns their number
     */
    void read(
            NumberReader reader, long total, Supplier<Layout> expected, SingleReader single, ToIntFunction<Batch> taker)
            throws IOException {
        long wanted = 4 * FEWEST;
        int singles = 1;
        for (long left = total; left > 0; ) {
            if (singles > 0 || left <= FEWEST) {
                single.readOne(left--);
                singles--;
                continue;
            }
            Layout layout = expected.get();
            reader.peek(layout, (int) Math.min(Math.min(wanted, left - 1), MOST_FIELDS / layout.width()), this);
            int decoded = count;
            int taken = decoded == 0 ? 0 : taker.applyAsInt(this);
            reader.pass(layout, taken);
            left -= taken;
            wanted = taken == decoded ? Math.max((long) GROWTH * taken, 4 * FEWEST) : 4 * FEWEST;
            singles = taken < FEWEST ? FEWEST : taken < decoded ? 1 : 0;
        }
    }
}
