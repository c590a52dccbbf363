package dev.jceed.internal.fem.amg;

import dev.jceed.internal.loop.Doubles;
import dev.jceed.internal.loop.Loops;

/** A sparse matrix of dense blocks. Its pattern and its buffer serve many sets of values. */
public final class BlockMatrix {
    final BlockPattern pattern;
    final Doubles values;

    BlockMatrix(BlockPattern pattern, Doubles values) {
        this.pattern = pattern;
        this.values = values;
    }

    /** A matrix of zeros. */
    BlockMatrix(Loops loops, BlockPattern pattern) {
        this(pattern, loops.doubles(pattern.size()));
    }

    /** The number of rows, not of blocks. */
    int length() {
        return pattern.rowCount() * pattern.height();
    }

    /**
     * Every entry of a small, square matrix, by rows.
     *
     * @param onHost this matrix's pattern
     */
    double[] dense(BlockPattern onHost) {
        double[] stored = values.toArray();
        int length = length();
        int size = onHost.height();
        double[] dense = new double[length * length];
        for (int i = 0, next = 0; i < length; i++) {
            for (int k = onHost.start(i / size); k < onHost.end(i / size); k++, next += size) {
                System.arraycopy(stored, next, dense, i * length + onHost.column(k) * size, size);
            }
        }
        return dense;
    }

    /** Inside a loop, zeroes the blocks of a row from {@code first} up to {@code end}. */
    void clear(int row, int first, int end) {
        int count = (end - first) * pattern.width();
        int stride = pattern.stride(row);
        for (int r = 0, offset = pattern.offset(row, first); r < pattern.height(); r++, offset += stride) {
            for (int i = offset; i < offset + count; i++) {
                values.set(i, 0);
            }
        }
    }
}
