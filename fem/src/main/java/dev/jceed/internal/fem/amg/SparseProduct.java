package dev.jceed.internal.fem.amg;

import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loops;

/**
 * The product of two sparse matrices whose patterns stay. Each index of its loop computes a slice of consecutive blocks of
 * the result: a single block on a device, and many rows on the host. A block's terms are added in the order of the left
 * row, whatever the slices.
 */
final class SparseProduct {
    /** The fewest blocks in one of the host's slices. */
    private static final int LEAST_SPAN = 256;

    final BlockMatrix result;

    private final BlockPattern left;
    private final BlockPattern right;
    private final BlockProduct blocks;

    /** The blocks in a slice. */
    private final int span;

    /** For each slice of more than one block, and each column, that column's block in the row at hand. */
    private final Ints places;

    SparseProduct(Loops loops, BlockMatrix left, BlockMatrix right) {
        this.left = left.pattern;
        this.right = right.pattern;
        BlockPattern pattern = Patterns.product(loops, this.left, this.right);
        result = new BlockMatrix(loops, pattern);
        blocks = new BlockProduct(
                result.values, left.values, right.values, pattern.height(), this.left.width(), pattern.width());
        // The tables of places together are no larger than the pattern.
        int slices = Math.clamp(
                pattern.blockCount() / Math.max(LEAST_SPAN, pattern.columnCount()),
                1,
                8 * Runtime.getRuntime().availableProcessors());
        span = loops.isDevice() ? 1 : Math.max(1, Math.ceilDiv(pattern.blockCount(), slices));
        places = loops.ints(span == 1 ? 1 : slices * pattern.columnCount());
    }

    /** Overwrites the result, from the present values of the factors. */
    void multiply(Loops loops) {
        BlockPattern pattern = result.pattern;
        int rows = pattern.rowCount();
        int count = pattern.blockCount();
        long work = Patterns.terms(left, right) * (2 + (long) left.height() * left.width() * right.width());
        loops.forEach(Math.ceilDiv(count, span), work, slice -> {
            int first = slice * span;
            int last = first + Math.min(span, count - first);
            for (int row = pattern.starts().lowerBound(0, rows, first + 1) - 1; first < last; row++) {
                int end = Math.min(last, pattern.end(row));
                if (end > first) {
                    multiply(row, first, end, slice * pattern.columnCount());
                }
                first = end;
            }
        });
    }

    /** Computes the blocks of one row from {@code first} up to {@code end}. */
    private void multiply(int row, int first, int end, int table) {
        BlockPattern pattern = result.pattern;
        result.clear(row, first, end);
        boolean several = end - first > 1;
        for (int block = first; several && block < end; block++) {
            places.set(table + pattern.column(block), block);
        }
        boolean fromStart = first == pattern.start(row);
        int lowest = pattern.column(first);
        int highest = pattern.column(end - 1);
        int width = pattern.width();
        int origin = pattern.offset(row, 0);
        int stride = pattern.stride(row);
        int leftStride = left.stride(row);
        for (int k = left.start(row), leftEnd = left.end(row); k < leftEnd; k++) {
            int middle = left.column(k);
            int from = left.offset(row, k);
            int rightOrigin = right.offset(middle, 0);
            int rightStride = right.stride(middle);
            int rightEnd = right.end(middle);
            int l = fromStart ? right.start(middle) : right.columns().lowerBound(right.start(middle), rightEnd, lowest);
            for (; l < rightEnd && right.column(l) <= highest; l++) {
                int block = several ? places.get(table + right.column(l)) : first;
                blocks.add(origin + block * width, stride, from, leftStride, rightOrigin + l * width, rightStride);
            }
        }
    }
}
